package harness

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/test/e2e/harness/guest"
)

// kubeconfigVariable names a cluster that takes the shared sandbox's place.
const kubeconfigVariable = "DAVIT_TEST_KUBECONFIG"

var (
	namedKubeconfig = os.Getenv(kubeconfigVariable)
	// stay is nil until a test needs the named cluster.
	stay *guest.Stay

	beginStay = sync.OnceValue(func() (err error) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if stay, err = guest.Begin(ctx, namedKubeconfig); err != nil {
			return fmt.Errorf("%s=%s: %w", kubeconfigVariable, namedKubeconfig, err)
		}
		return nil
	})
)

// NeedsSandbox skips a test if a cluster is named. What completes "it needs …".
// The functions that give a test any sandbox but the shared one call it.
func NeedsSandbox(t testing.TB, what string) {
	t.Helper()
	if namedKubeconfig != "" {
		t.Skipf("it needs %s, and %s is set", what, kubeconfigVariable)
	}
}

func namedCluster(t testing.TB) *Cluster {
	t.Helper()
	check(t, beginStay())
	return (&Cluster{stay: stay}).dial(t).withDavit(t)
}

func endStay() error {
	if stay == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	defer cancel()
	return stay.End(ctx)
}

// RESTConfig returns a new client configuration for the cluster's administrator.
func (c *Cluster) RESTConfig() *rest.Config {
	if c.stay != nil {
		return rest.CopyConfig(c.stay.Config)
	}
	return c.Sandbox.RESTConfig()
}

// Kubeconfig returns the path of a self-contained kubeconfig for the cluster's administrator.
func (c *Cluster) Kubeconfig() string {
	if c.stay != nil {
		return c.stay.Kubeconfig
	}
	return c.Sandbox.Kubeconfig()
}

// vacate deletes a test's namespace and those named after it, since a real node has room for few pods.
// Whatever fails here, or waits for a finalizer, is removed when the run ends.
func (c *Cluster) vacate(namespace string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var all corev1.NamespaceList
	_ = c.Client.List(ctx, &all)
	for _, ns := range all.Items {
		if strings.Contains(ns.Name, namespace) && strings.Contains(ns.Name, guest.Word) {
			_ = c.Client.Delete(ctx, &ns)
		}
	}
}
