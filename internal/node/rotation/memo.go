package rotation

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/cloud"
	"github.com/davit-io/davit/internal/node/drain"
	"github.com/davit-io/davit/internal/node/nodes"
	"github.com/davit-io/davit/internal/node/script"
)

// A memo is what this process remembers of one object, by its UID. Only that object's reconcile uses it.
type memo struct {
	// last is the object as it is stored.
	last *v1alpha1.RollingUpgrade
	// wake has the object reconciled.
	wake func()

	cluster *kube.Cluster
	nodes   *nodes.Watch

	// group and details are nil when they must be read again.
	group   *cloud.Group
	details map[string]cloud.Details
	readAt  time.Time
	// readyAtRead has the instances whose Nodes were Ready before that, of any group.
	readyAtRead sets.Set[string]
	// imminentSince is when the Nodes first showed enough capacity, and the group did not.
	imminentSince time.Time
	launchFailure string
	launchesAsked time.Time

	// taggedBatch is the number of the last batch that was tagged, and standbyAsked the time of the last such call.
	taggedBatch  int
	standbyAsked time.Time
	drainer      *drain.Drainer
	drainerSince time.Time
	scripts      map[scriptKey]*script.Run

	// faults counts passing errors in a row. Until notBefore, only a new spec is worth a pass.
	faults    int
	notBefore time.Time
	conflicts int
}

type scriptKey struct {
	instance string
	step     v1alpha1.Step
}

func (r *reconciler) memoOf(key types.NamespacedName) *memo {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.memos[key]
}

func (r *reconciler) remember(ru *v1alpha1.RollingUpgrade) *memo {
	key := client.ObjectKeyFromObject(ru)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.memos[key] == nil {
		r.memos[key] = &memo{wake: func() { r.queue.Add(ctrl.Request{NamespacedName: key}) }, scripts: map[scriptKey]*script.Run{}}
	}
	r.memos[key].last = ru.DeepCopy()
	return r.memos[key]
}

// forget stops all that runs for an object, and has its marks lifted.
func (r *reconciler) forget(m *memo) {
	r.use(m, nil)
	m.stopScripts(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.memos, client.ObjectKeyFromObject(m.last))
	if m.last.Status.Journal.Batches > 0 {
		r.sweeper.ask(m.last.Status.Journal.Cluster)
	}
}

func (m *memo) stopDrains() {
	if m.drainer != nil {
		m.drainer.Stop()
		m.drainer = nil
	}
}

// stopScripts drops each run but those of a stored batch's present steps. So a result is kept until what follows from it is stored.
func (m *memo) stopScripts(batch []v1alpha1.Member) {
	due := sets.New[scriptKey]()
	for _, member := range batch {
		due.Insert(scriptKey{member.InstanceID, member.Step})
	}
	for key, run := range m.scripts {
		if !due.Has(key) {
			run.Stop()
			delete(m.scripts, key)
		}
	}
}
