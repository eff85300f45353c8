package cli

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content/remote/remotetest"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/render"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

const appChart = "testdata/app"

func TestMain(m *testing.M) {
	render.ServeIfWorker()
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())
	// The tests mostly wait, so more of them can run at once than there are processors.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	os.Exit(sandboxtest.Main(m))
}

// The shared sandbox's operator runs until the process ends.
var sharedOperator sync.Once

func awaitOperator(t *testing.T, config *rest.Config) {
	t.Helper()
	ended := make(chan error, 1)
	sharedOperator.Do(func() {
		go func() { ended <- operator.Run(context.Background(), config, operator.Options{Logger: logr.Discard()}) }()
	})
	c, err := client.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	sandboxtest.Eventually(t, "the operator", func() (bool, error) {
		if len(ended) > 0 {
			t.Fatalf("the operator ended: %v", <-ended)
		}
		return true, c.CheckOperator(t.Context())
	})
}

// A user runs commands in a namespace of their own, through a proxy that records their requests.
type user struct {
	t          *testing.T
	namespace  string
	kubeconfig string
	proxy      *cut.Proxy
	// cluster does not go through the proxy.
	cluster kubernetes.Interface
	stdin   string
}

// newUser works on the shared sandbox, beside the other tests.
func newUser(t *testing.T) *user {
	t.Helper()
	t.Parallel()
	config := sandboxtest.Shared(t).RESTConfig()
	awaitOperator(t, config)
	return userOf(t, config, sandboxtest.Namespace(t))
}

func userOf(t *testing.T, config *rest.Config, namespace string) *user {
	t.Helper()
	proxy, err := cut.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	u := &user{t: t, namespace: namespace, kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), proxy: proxy, cluster: kubernetes.NewForConfigOrDie(kube.Tune(config))}
	if err := proxy.WriteKubeconfig(u.kubeconfig); err != nil {
		t.Fatal(err)
	}
	return u
}

// in is the same user in a subtest.
func (u *user) in(t *testing.T) *user {
	other := *u
	other.t = t
	return &other
}

// typing is the same user with something on the standard input.
func (u *user) typing(text string) *user {
	other := *u
	other.stdin = text
	return &other
}

// An answer is what a command gave.
type answer struct {
	code           int
	stdout, stderr string
}

func run(ctx context.Context, stdin string, args ...string) answer {
	var stdout, stderr strings.Builder
	code := Run(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return answer{code, stdout.String(), stderr.String()}
}

func (u *user) flags() []string { return []string{"--kubeconfig", u.kubeconfig, "-n", u.namespace} }

func (u *user) exits(code int, args ...string) answer {
	u.t.Helper()
	got := run(u.t.Context(), u.stdin, slices.Concat(args[:1], u.flags(), args[1:])...)
	if got.code != code {
		u.t.Fatalf("davit %s exited %d, want %d\n%s%s", strings.Join(args, " "), got.code, code, got.stderr, got.stdout)
	}
	return got
}

func (u *user) ok(args ...string) answer {
	u.t.Helper()
	return u.exits(exitSuccess, args...)
}

// fails returns what a failed command said, and checks that it gave one message and no result.
func (u *user) fails(args ...string) string {
	u.t.Helper()
	got := u.exits(exitFailure, args...)
	if strings.Count(got.stderr, "Error:") != 1 || got.stdout != "" {
		u.t.Errorf("davit %s did not fail with one message:\nstderr: %s\nstdout: %s", strings.Join(args, " "), got.stderr, got.stdout)
	}
	return got.stderr
}

// writesNothing checks that no request of what do runs could change anything.
func (u *user) writesNothing(do func()) {
	u.t.Helper()
	u.proxy.Reset()
	do()
	if writes := slices.DeleteFunc(u.proxy.Requests(), func(r cut.Request) bool { return !r.IsWrite() }); len(writes) > 0 {
		u.t.Errorf("it wrote: %v", writes)
	}
}

func (u *user) decode(into any, args ...string) {
	u.t.Helper()
	if err := json.Unmarshal([]byte(u.ok(append(args, "-o", "json")...).stdout), into); err != nil {
		u.t.Fatalf("davit %s -o json: %v", strings.Join(args, " "), err)
	}
}

func (u *user) instance(name string) *v1alpha1.Instance {
	u.t.Helper()
	inst := &v1alpha1.Instance{}
	u.decode(inst, "status", name, "--objects=false")
	return inst
}

func (u *user) await(name, what string, holds func(*v1alpha1.Instance) bool) {
	u.t.Helper()
	sandboxtest.Eventually(u.t, what, func() (bool, error) { return holds(u.instance(name)), nil })
}

func (u *user) configMap(name string) map[string]string {
	u.t.Helper()
	found, err := u.cluster.CoreV1().ConfigMaps(u.namespace).Get(u.t.Context(), name, metav1.GetOptions{})
	if err != nil {
		u.t.Fatal(err)
	}
	return found.Data
}

func (u *user) helm(args ...string) string {
	u.t.Helper()
	return remotetest.Helm(u.t, slices.Concat(args, u.flags())...)
}

func (u *user) kubectl(args ...string) string {
	u.t.Helper()
	command := exec.CommandContext(u.t.Context(), sandboxtest.Program(u.t, "kubectl"), slices.Concat(args, u.flags(), []string{"--cache-dir", u.t.TempDir()})...)
	command.Stdin = strings.NewReader(u.stdin)
	out, err := command.CombinedOutput()
	if err != nil {
		u.t.Fatalf("kubectl %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// key is how messages name an Instance of the user's.
func (u *user) key(name string) string { return u.namespace + "/" + name }

// wantText checks that text has each part, in this order.
func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("%q is missing, or out of order, in:\n%s", part, text)
			return
		}
	}
}

func wantNoText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	return filepath.Join(writeFolder(t, map[string]string{name: content}), name)
}

func writeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}
