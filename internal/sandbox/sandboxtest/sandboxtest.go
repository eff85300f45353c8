// Package sandboxtest gives tests a real API server.
//
// A package that calls [Shared] or [Namespace] needs this in one of its test files:
//
//	func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }
package sandboxtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/internal/sandbox"
)

const (
	// patience is reached only by a test that fails, so it allows for a very busy machine.
	patience     = 2 * time.Minute
	pollInterval = 25 * time.Millisecond
)

var shared struct {
	inMain  bool
	once    sync.Once
	sandbox *sandbox.Sandbox
	err     error
}

// Main runs the tests, stops the shared sandbox if one was started, and returns the exit code.
func Main(m *testing.M) int {
	shared.inMain = true
	defer func() {
		if shared.sandbox != nil {
			shared.sandbox.Stop()
		}
	}()
	return m.Run()
}

// Shared returns the package's sandbox, and starts it on first use.
func Shared(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	if !shared.inMain {
		t.Fatal("nothing would remove the shared sandbox: call sandboxtest.Main from TestMain")
	}
	shared.once.Do(func() { shared.sandbox, shared.err = sandbox.Start(context.Background(), sandbox.Options{}) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.sandbox
}

// New starts a sandbox for one test, and stops it when the test ends.
func New(t testing.TB, opts sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	s, err := sandbox.Start(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

// Namespace creates a namespace in the shared sandbox, and returns its name once pods can be created in it.
// It is not deleted: that would cost the other tests time, and it goes with the sandbox.
func Namespace(t testing.TB) string {
	t.Helper()
	client, err := kubernetes.NewForConfig(Shared(t).RESTConfig())
	if err != nil {
		t.Fatal(err)
	}
	ns, err := client.CoreV1().Namespaces().Create(t.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}, metav1.CreateOptions{})
	if err != nil {
		t.Fatalf("create a namespace: %v", err)
	}
	Eventually(t, "the default ServiceAccount of "+ns.Name, func() (bool, error) {
		_, err := client.CoreV1().ServiceAccounts(ns.Name).Get(t.Context(), "default", metav1.GetOptions{})
		return err == nil, err
	})
	return ns.Name
}

// Eventually waits until done returns true and no error. An error does not end
// the wait; the last one is shown if the wait fails the test, after two minutes.
func Eventually(t testing.TB, what string, done func() (bool, error)) {
	t.Helper()
	deadline := time.After(patience)
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	var last error
	for {
		ok, err := done()
		if err != nil {
			last = err
		} else if ok {
			return
		}
		select {
		case <-deadline:
			t.Fatalf("waited %s for %s; last error: %v", patience, what, last)
		case <-tick.C:
		}
	}
}

// Program returns the path of a program in PATH, and fails the test if there is none.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s in PATH: %v", name, err)
	}
	return path
}

// Samples returns the path of a folder under ../shared/samples, beside the
// repository, and skips the test where it is absent.
func Samples(t testing.TB, name string) string {
	t.Helper()
	if rootErr != nil {
		t.Fatalf("find the repository's root: %v", rootErr)
	}
	path, err := FindSamples(name)
	if err != nil {
		t.Skip(err)
	}
	return path
}

// FindSamples is Samples for a test that is of use without them.
func FindSamples(name string) (string, error) {
	path := filepath.Join(root, "..", "shared", "samples", name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("the samples are other people's data and not part of the repository: %w", err)
	}
	return path, nil
}

// The root is found before any test can change the working directory.
var root, rootErr = findRoot()

func findRoot() (string, error) {
	dir, err := os.Getwd()
	for err == nil {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir, nil
		} else if dir == filepath.Dir(dir) {
			return "", missing
		}
		dir = filepath.Dir(dir)
	}
	return "", err
}
