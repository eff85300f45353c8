//go:build long

package guest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestAStayRemovesOnlyWhatTheTestsHaveMade(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cluster := sandboxtest.New(t, sandbox.Options{})
	core := kubernetes.NewForConfigOrDie(cluster.RESTConfig()).CoreV1()
	check := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	fill := func(namespace string) {
		t.Helper()
		check(core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{}))
		held := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "davit", Finalizers: []string{"test.davit.io/held"}}}
		check(core.ConfigMaps(namespace).Create(ctx, held, metav1.CreateOptions{}))
	}
	isUntouched := func(namespace string) {
		t.Helper()
		held, err := core.ConfigMaps(namespace).Get(ctx, "davit", metav1.GetOptions{})
		if err != nil || held.DeletionTimestamp != nil || len(held.Finalizers) == 0 {
			t.Errorf("in %s: %v, %v", namespace, held, err)
		}
	}

	fill("shop")
	t.Setenv("TMPDIR", t.TempDir()) // the first stay never ends
	check(Begin(ctx, cluster.Kubeconfig()))
	fill("app-davit-1")
	stay, err := Begin(ctx, cluster.Kubeconfig())
	check(stay, err)
	fill("app-davit-1")
	check(nil, stay.End(ctx))
	if _, err := core.Namespaces().Get(ctx, "app-davit-1", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		t.Errorf("the tests' namespace gives %v", err)
	}
	isUntouched("shop")

	fill("davit-system")
	if _, err := Begin(ctx, cluster.Kubeconfig()); !strings.Contains(fmt.Sprint(err), "which the tests would delete") {
		t.Errorf("a cluster with davit gives %v", err)
	}
	isUntouched("davit-system")
}
