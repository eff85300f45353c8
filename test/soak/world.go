package soak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/soak/observer"
)

const (
	// home is the users' namespace, on every cluster.
	home  = "soak"
	edges = 2

	shownBytes = 16 << 10
)

// A site is one cluster.
type site struct {
	*harness.Env
	// name is its Cluster's, or "hub".
	name string
	// way is the operators'. The users and the observer do not take it.
	way  *cut.Proxy
	seen *observer.Cluster
	// furniture is what it had before any user came.
	furniture []string
}

// cluster is what a spec names it by.
func (s *site) cluster() string { return strings.TrimPrefix(s.name, "hub") }

type world struct {
	hub *site
	// sites begin with the hub.
	sites    []*site
	markets  []*marketplace
	machines *machines
	receiver *receiver
	replicas *replicas
	chart    content.Blob

	ledger *observer.Ledger
	// diary has each fault and each change, with its time.
	diary           *log.Logger
	faults, changes tally
	// struck counts the requests to API servers that have met a mishap.
	struck atomic.Int64
}

func newWorld(ctx context.Context, t *testing.T, violate func(error)) *world {
	t.Helper()
	diary := artifact(t, "soak.log")
	w := &world{ledger: observer.NewLedger(violate), diary: log.New(diary, "", log.Ltime|log.Lmicroseconds), receiver: newReceiver(t, violate)}
	chart, err := archive.Read("testdata/chart")
	must(t, err)
	w.chart = content.NewBlob(chart.Data)

	w.hub = &site{Env: harness.NewCluster(t).NewEnvNamed(t, home), name: "hub"}
	w.hub.way, w.sites = w.hub.NewProxy(), []*site{w.hub}
	for n := range edges {
		edge := &site{Env: harness.Connect(t, sandboxtest.New(t, sandbox.Options{})).NewEnvNamed(t, home)}
		edge.way, err = cut.Start(edge.RESTConfig())
		must(t, err)
		t.Cleanup(edge.way.Close)
		edge.name = w.hub.AddCluster(sandbox.EdgeName(n+1), nil, w.hub.KubeconfigFor(edge.way.RESTConfig()))
		w.sites = append(w.sites, edge)
	}
	w.markets, w.machines = newMarkets(t, w.hub, violate), newMachines(t, w.sites[edges])
	w.replicas = startReplicas(ctx, t, w, violate)
	for _, s := range w.sites {
		s.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "bystander", Labels: map[string]string{observer.BystanderLabel: "true"}}})
		s.Helm("install", "neighbour", "testdata/neighbour", "--labels", observer.BystanderLabel+"=true")
		etcd := s.Etcd()
		t.Cleanup(func() { _ = etcd.Close() }) // it reports only its own end
		s.seen, err = observer.Watch(ctx, s.name, etcd, s.Client.Scheme(), w.ledger.See, violate)
		must(t, err)
		s.furniture = s.seen.Names(func(client.Object) bool { return true })
	}
	return w
}

// orphans complains of each object that has come since the start, on any cluster or server.
func (w *world) orphans(contentToo bool) error {
	var errs []error
	for _, s := range w.sites {
		left := s.seen.Names(func(object client.Object) bool {
			collected := object.GetLabels()[content.Label] != "" || object.GetLabels()[v1alpha1.TopologyLabel] != "" && strings.HasPrefix(object.GetName(), "davit.log.")
			// Its owner counts in its place. Kubernetes' garbage collector can miss a deletion while the API server restarts.
			owned := len(object.GetOwnerReferences()) > 0
			return !owned && !w.machines.has(object) && (contentToo || !collected) && !slices.Contains(s.furniture, observer.Name(object))
		})
		errs = append(errs, expect("the orphans on "+s.name, left, nil))
	}
	for _, m := range w.markets {
		errs = append(errs, m.holds(0, 0))
	}
	return errors.Join(errs...)
}

// artifact is a file that `go test -artifacts` keeps. A failed test shows its end.
func artifact(t *testing.T, name string) io.Writer {
	t.Helper()
	file, err := os.Create(filepath.Join(t.ArtifactDir(), name))
	must(t, err)
	t.Cleanup(func() {
		_ = file.Close() // each write has been made
		if text, err := os.ReadFile(file.Name()); err == nil && t.Failed() {
			t.Logf("the end of %s:\n%s", name, text[max(0, len(text)-shownBytes):])
		}
	})
	return file
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(fmt.Errorf("setting the stage: %w", err))
	}
}
