package sandbox_test

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

// TestMain also answers the two commands that Up runs this binary with. Its
// operator only reports ready, since the real one is built on this package.
func TestMain(m *testing.M) {
	var opts sandbox.UpOptions
	flags := flag.NewFlagSet("", flag.ExitOnError)
	flags.StringVar(&opts.Dir, "dir", "", "")
	flags.IntVar(&opts.Nodes, "nodes", 0, "")
	flags.IntVar(&opts.Clusters, "clusters", 0, "")
	flags.BoolVar(&opts.Operator, "operator", false, "")
	flags.String("kubeconfig", "", "")
	flags.String("enable", "", "")
	listen := flags.String("listen", "", "")
	switch {
	case slices.Index(os.Args, "sandbox") == 1:
		_ = flags.Parse(os.Args[3:])
		fmt.Fprintln(os.Stderr, sandbox.Supervise(context.Background(), opts, os.Stdout))
	case slices.Index(os.Args, "serve") == 1:
		flags.Bool("leader-elect", true, "")
		_ = flags.Parse(os.Args[2:])
		http.HandleFunc("/readyz", func(http.ResponseWriter, *http.Request) {})
		fmt.Fprintln(os.Stderr, http.ListenAndServe(*listen, nil))
	default:
		os.Exit(sandboxtest.Main(m))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func wantEntries(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %v, want %v", dir, got, want)
	}
}

func TestABareSandboxInALongNewFolder(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	dir := filepath.Join(top, strings.Repeat("long ", 30), "ünï%20code")
	s := sandboxtest.New(t, sandbox.Options{Dir: dir, Bare: true})
	client := kubernetes.NewForConfigOrDie(s.RESTConfig())

	t.Run("its kubeconfig needs no other file", func(t *testing.T) {
		data, err := os.ReadFile(s.Kubeconfig())
		check(t, err)
		moved := filepath.Join(t.TempDir(), "config")
		check(t, os.WriteFile(moved, data, 0o600))
		out, err := exec.CommandContext(t.Context(), sandboxtest.Program(t, "kubectl"),
			"--kubeconfig", moved, "--cache-dir", t.TempDir(), "get", "nodes,services", "-o", "name").CombinedOutput()
		if err != nil || string(out) != "service/kubernetes\n" {
			t.Errorf("kubectl printed %q, %v; want one Service and no node", out, err)
		}
	})
	t.Run("RBAC is on", func(t *testing.T) {
		config := s.RESTConfig()
		config.Impersonate.UserName = "nobody"
		_, err := kubernetes.NewForConfigOrDie(config).CoreV1().Secrets("default").List(t.Context(), metav1.ListOptions{})
		if !apierrors.IsForbidden(err) {
			t.Errorf("error = %v, want Forbidden", err)
		}
	})
	t.Run("a webhook is not dialled", func(t *testing.T) { testWebhookIsRefused(t, client) })
	t.Run("its folder is not shared", func(t *testing.T) {
		_, err := sandbox.Start(t.Context(), sandbox.Options{Dir: dir})
		wantError(t, err, "in use")
		wantEntries(t, dir, ".davit-sandbox", "kubeconfig")
	})

	s.Stop()
	wantEntries(t, top)
	if _, err := client.Discovery().ServerVersion(); err == nil {
		t.Error("the API server answers after Stop")
	}
}

func testWebhookIsRefused(t *testing.T, client kubernetes.Interface) {
	var dialled atomic.Bool
	hook := httptest.NewUnstartedServer(nil)
	hook.Config.ConnState = func(net.Conn, http.ConnState) { dialled.Store(true) }
	hook.StartTLS()
	defer hook.Close()
	_, err := client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "hook"},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name:                    "hook.example.com",
			ClientConfig:            admissionv1.WebhookClientConfig{URL: &hook.URL},
			SideEffects:             new(admissionv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"secrets"}},
			}},
		}},
	}, metav1.CreateOptions{})
	check(t, err)
	sandboxtest.Eventually(t, "the webhook to take effect", func() (bool, error) {
		_, err = client.CoreV1().Secrets("default").Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{GenerateName: "s-"}}, metav1.CreateOptions{})
		return err != nil, nil
	})
	wantError(t, err, "no container runs in the davit sandbox")
	if dialled.Load() {
		t.Error("the API server reached the webhook")
	}
}

func TestAProgramThatCannotStartIsQuoted(t *testing.T) {
	bin, top := t.TempDir(), t.TempDir()
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		// The first attempt loses its port, which must be retried.
		script := "#!/bin/sh\nif [ -e tried ]; then echo unknown flag; else : >tried; echo bind: address already in use; fi\nexit 1\n"
		check(t, os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755))
	}
	t.Setenv("PATH", bin)
	_, err := sandbox.Up(t.Context(), sandbox.UpOptions{Dir: filepath.Join(top, "new")})
	wantError(t, err, "kube-apiserver ended (exit status 1); its last output:\nunknown flag")
	wantEntries(t, top)
}
