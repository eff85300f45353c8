package rotation

import (
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/nodes"
)

// A sharedWatch is one cluster's Nodes, for as long as a rotation needs them.
type sharedWatch struct {
	*nodes.Watch
	users sets.Set[types.NamespacedName]
}

// use gives a memo the Nodes behind a connection, or none. A cluster that comes back has a new connection.
func (r *reconciler) use(m *memo, cluster *kube.Cluster) {
	if m.cluster == cluster {
		return
	}
	m.stopDrains()
	key := client.ObjectKeyFromObject(m.last)
	r.mu.Lock()
	defer r.mu.Unlock()
	if old := r.watches[m.cluster]; old != nil && old.users.Delete(key).Len() == 0 {
		old.Stop()
		delete(r.watches, m.cluster)
	}
	if m.cluster, m.nodes = cluster, nil; cluster == nil {
		return
	}
	shared := r.watches[cluster]
	if shared == nil {
		shared = &sharedWatch{users: sets.New[types.NamespacedName]()}
		shared.Watch = nodes.Start(r.life, cluster.Clientset, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			for user := range shared.users {
				r.queue.Add(ctrl.Request{NamespacedName: user})
			}
		})
		r.watches[cluster] = shared
	}
	shared.users.Insert(key)
	m.nodes = shared.Watch
}
