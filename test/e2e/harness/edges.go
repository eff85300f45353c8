package harness

import (
	"context"
	"maps"
	"strconv"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness/guest"
)

const (
	// TestLabel is on each Cluster of a test, and holds the test's namespace. A selector needs it, since tests share the hub.
	TestLabel = "test.davit.io/namespace"
	// EdgeLabel is on the Cluster of an edge, and holds its number.
	EdgeLabel = "test.davit.io/edge"
)

// edges are the target clusters that all tests share. None has davit's CRDs.
var edges [3]struct {
	sync.Mutex
	*Cluster
}

func sharedEdge(t testing.TB, n int) *Cluster {
	t.Helper()
	NeedsSandbox(t, "sandboxes as further clusters")
	edge := &edges[n-1]
	edge.Lock()
	defer edge.Unlock()
	if edge.Cluster == nil {
		s, err := sandbox.Start(context.Background(), sandbox.Options{})
		check(t, err)
		edge.Cluster = connect(t, s)
	}
	return edge.Cluster
}

func stopEdges() {
	for i := range edges {
		if edges[i].Cluster != nil {
			edges[i].Stop()
		}
	}
}

// An Edge is a target cluster as one test has it. Its Env is the namespace there that has the name of the test's namespace on the hub.
type Edge struct {
	*Env
	// Name is the name of the Cluster, and of its Secret in the test's namespace on the hub.
	Name string

	hub *Env
}

// AddEdge registers edge 1, 2 or 3 as a Cluster with these labels, TestLabel and EdgeLabel. The first use starts the edge.
func (e *Env) AddEdge(n int, labels map[string]string) *Edge {
	e.t.Helper()
	return e.addEdge(n, labels, sharedEdge(e.t, n).RESTConfig())
}

// AddEdgeBehindProxy is AddEdge with a fault proxy between the operator and the edge. The test's own requests do not pass it.
func (e *Env) AddEdgeBehindProxy(n int, labels map[string]string) (*Edge, *cut.Proxy) {
	e.t.Helper()
	proxy := e.proxyTo(sharedEdge(e.t, n).RESTConfig())
	return e.addEdge(n, labels, proxy.RESTConfig()), proxy
}

func (e *Env) addEdge(n int, labels map[string]string, way *rest.Config) *Edge {
	e.t.Helper()
	all := map[string]string{EdgeLabel: strconv.Itoa(n)}
	maps.Copy(all, labels)
	edge := &Edge{Env: sharedEdge(e.t, n).NewEnvNamed(e.t, e.Namespace), hub: e}
	edge.Name = e.AddCluster(sandbox.EdgeName(n), all, e.KubeconfigFor(way))
	e.edges[n] = edge
	return edge
}

// Edge returns an edge that the test has added.
func (e *Env) Edge(n int) *Edge { return e.edges[n] }

// AddCluster registers any kubeconfig as a Cluster with these labels and TestLabel, until the test ends.
// It returns the name of the Cluster and of its Secret, which ends in suffix.
func (e *Env) AddCluster(suffix string, labels map[string]string, kubeconfig []byte) string {
	e.t.Helper()
	name := e.Namespace + "-" + suffix
	e.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{"kubeconfig": kubeconfig}})
	cluster := &v1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{TestLabel: e.Namespace}},
		Spec:       v1alpha1.ClusterSpec{Kubeconfig: v1alpha1.KubeconfigRef{Namespace: e.Namespace, Name: name}},
	}
	maps.Copy(cluster.Labels, labels)
	check(e.t, e.Client.Create(e.t.Context(), cluster))
	e.t.Cleanup(func() { _ = e.Client.Delete(context.Background(), cluster) }) // the test may have done so
	return name
}

// Route changes the Cluster's kubeconfig, so that the operator takes another way or other credentials.
func (e *Edge) Route(way *rest.Config) {
	e.t.Helper()
	var secret corev1.Secret
	e.hub.Patch(e.Name, &secret, func() { secret.Data["kubeconfig"] = e.KubeconfigFor(way) })
}

// ChangeCluster changes the edge's Cluster, such as its labels or its grants.
func (e *Edge) ChangeCluster(change func(*v1alpha1.Cluster)) {
	e.t.Helper()
	cluster := &v1alpha1.Cluster{}
	e.hub.Patch(e.Name, cluster, func() { change(cluster) })
}

// KubeconfigFor returns a self-contained kubeconfig for the configuration of a sandbox or a proxy.
func (e *Env) KubeconfigFor(config *rest.Config) []byte {
	e.t.Helper()
	text, err := clientcmd.Write(guest.KubeconfigOf(config))
	check(e.t, err)
	return text
}
