package sandbox_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

// A folder is where one test keeps a detached sandbox.
type folder string

func newFolder(t *testing.T) folder {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	t.Cleanup(func() { check(t, sandbox.Down(context.Background(), dir)) })
	return folder(dir)
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// up returns what Up said.
func (f folder) up(t *testing.T, opts sandbox.UpOptions) string {
	t.Helper()
	var said strings.Builder
	opts.Dir, opts.Progress = string(f), &said
	if kubeconfig, err := sandbox.Up(t.Context(), opts); err != nil || kubeconfig != f.path("kubeconfig") {
		t.Errorf("Up() = %q, %v", kubeconfig, err)
	}
	return said.String()
}

// processes returns, by role, the living processes that hold one of the sandbox's files open.
func (f folder) processes() map[string]int {
	found := map[string]int{}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, fd := range descriptors {
		if target, _ := os.Readlink(fd); !strings.HasPrefix(target, f.path(".davit-sandbox")) {
			continue
		}
		pid, _ := strconv.Atoi(strings.Split(fd, "/")[2])
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
		if args := strings.Split(string(line), "\x00"); len(args) > 1 && strings.Contains(args[0], "kube-") {
			found[filepath.Base(args[0])] = pid
		} else if len(args) > 1 && pid != os.Getpid() {
			found[args[1]] = pid
		}
	}
	return found
}

func (f folder) kill(t *testing.T, role string) {
	t.Helper()
	pid, ok := f.processes()[role]
	if !ok {
		t.Fatalf("no %s among %v", role, f.processes())
	}
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	sandboxtest.Eventually(t, role+" to end", func() (bool, error) { return syscall.Kill(pid, 0) != nil, nil })
}

func (f folder) awaitNoProcess(t *testing.T) {
	t.Helper()
	sandboxtest.Eventually(t, "the sandbox's processes to end", func() (bool, error) { return len(f.processes()) == 0, nil })
}

func (f folder) down(t *testing.T, wantLeft ...string) {
	t.Helper()
	check(t, sandbox.Down(t.Context(), string(f)))
	if left := f.processes(); len(left) > 0 {
		t.Errorf("still running: %v", left)
	}
	wantEntries(t, string(f), wantLeft...)
}

func wantSaid(t *testing.T, said, want string) {
	t.Helper()
	if !strings.Contains(said, want) {
		t.Errorf("Up said %q, want %q in it", said, want)
	}
}

func TestUpAndDownBesideTheUsersFiles(t *testing.T) {
	f := newFolder(t)
	check(t, os.WriteFile(f.path("notes"), nil, 0o600))

	var said [2]string
	var both sync.WaitGroup
	for i := range said {
		both.Go(func() { said[i] = f.up(t, sandbox.UpOptions{Nodes: 2, Operator: true}) })
	}
	both.Wait()
	wantSaid(t, said[0]+said[1], "already running")

	check(t, os.Remove(f.path("kubeconfig")))
	wantSaid(t, f.up(t, sandbox.UpOptions{}), "already running")
	config, err := clientcmd.BuildConfigFromFlags("", f.path("kubeconfig"))
	check(t, err)
	nodes, err := kubernetes.NewForConfigOrDie(config).CoreV1().Nodes().List(t.Context(), metav1.ListOptions{})
	if err != nil || len(nodes.Items) != 2 {
		t.Errorf("%d nodes, %v; want 2", len(nodes.Items), err)
	}

	first := f.processes()["serve"]
	f.kill(t, "serve")
	sandboxtest.Eventually(t, "a new operator", func() (bool, error) {
		pid, err := sandbox.OperatorPID(string(f))
		return pid != first && pid == f.processes()["serve"], err
	})

	// As `kubectl config set-context` does.
	edited, err := clientcmd.LoadFromFile(f.path("kubeconfig"))
	check(t, err)
	edited.Contexts[edited.CurrentContext].Namespace = "shop"
	check(t, clientcmd.WriteToFile(*edited, f.path("kubeconfig")))
	f.down(t, "notes")
	f.down(t, "notes")
}

func TestADeadSandboxIsReplacedOrRemoved(t *testing.T) {
	f := newFolder(t)
	f.up(t, sandbox.UpOptions{Operator: true})
	f.kill(t, "kube-scheduler")
	f.awaitNoProcess(t)
	wantSaid(t, f.up(t, sandbox.UpOptions{Operator: true}), "has died and is replaced: kube-scheduler ended")

	f.kill(t, "sandbox")
	f.awaitNoProcess(t)
	// The dead supervisor's ID now belongs to a living process, which must be neither believed nor signalled.
	check(t, os.WriteFile(f.path(".davit-sandbox/owner.pid"), []byte(strconv.Itoa(os.Getpid())), 0o600))
	// A kubeconfig to which the user added a cluster is no longer the sandbox's to remove.
	edited, err := clientcmd.LoadFromFile(f.path("kubeconfig"))
	check(t, err)
	edited.Clusters["mine"] = &clientcmdapi.Cluster{Server: "https://127.0.0.1:1"}
	check(t, clientcmd.WriteToFile(*edited, f.path("kubeconfig")))
	f.down(t, "kubeconfig")
}

func TestAForeignFileIsNeitherOverwrittenNorRemoved(t *testing.T) {
	for _, name := range []string{"kubeconfig", "operator.log", "operator.pid", ".davit-sandbox", ".davit-sandbox/mine"} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			check(t, os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
			check(t, os.WriteFile(f.path(name), []byte("mine"), 0o600))
			_, err := sandbox.Up(t.Context(), sandbox.UpOptions{Dir: string(f), Operator: true})
			wantError(t, err, "is not this sandbox's")
			top, _, _ := strings.Cut(name, "/")
			wantEntries(t, string(f), top)
			f.down(t, top)
			if data, err := os.ReadFile(f.path(name)); err != nil || string(data) != "mine" {
				t.Errorf("the file holds %q, %v", data, err)
			}
		})
	}
}

func TestAnInterruptedUpLeavesNothing(t *testing.T) {
	f := newFolder(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := sandbox.Up(ctx, sandbox.UpOptions{Dir: string(f)})
		done <- err
	}()
	sandboxtest.Eventually(t, "the API server's process", func() (bool, error) { return f.processes()["kube-apiserver"] != 0, nil })
	cancel()
	wantError(t, <-done, context.Canceled.Error())
	if left := f.processes(); len(left) > 0 {
		t.Errorf("still running: %v", left)
	}
	wantEntries(t, string(f))
}
