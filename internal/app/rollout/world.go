package rollout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A World is all that a decision rests on. Only its Rollout and Versions may be changed: the rest may be a cache's own.
type World struct {
	Rollout  *v1alpha1.Rollout
	Clusters []v1alpha1.Cluster
	// Instances and Configs are those of the namespace, whoever has made them.
	Instances []v1alpha1.Instance
	Configs   []v1alpha1.Config
	// Versions are by number. No cluster is given one that is missing here.
	Versions map[int]*Version
	Now      time.Time
}

// Look reads the Instances and Configs around a Rollout. The caller adds the Clusters.
func Look(ctx context.Context, hub client.Reader, rollout *v1alpha1.Rollout) (*World, error) {
	var (
		instances v1alpha1.InstanceList
		configs   v1alpha1.ConfigList
	)
	for _, list := range []client.ObjectList{&instances, &configs} {
		if err := hub.List(ctx, list, client.InNamespace(rollout.Namespace), client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing the Instances and Configs of Rollout %s: %w", rollout.Name, err)
		}
	}
	return &World{Rollout: rollout, Instances: instances.Items, Configs: configs.Items, Versions: map[int]*Version{}, Now: time.Now()}, nil
}

// LoadVersions loads each version that a cluster has or may be given. It goes on after an error, and returns the first.
func (w *World) LoadVersions(ctx context.Context, shelf Shelf) (first error) {
	status := &w.Rollout.Status
	needed := map[int]bool{status.Version: true, status.GoodVersion: true, w.Rollout.Spec.RollbackTo: true}
	for i := range w.Instances {
		if inst := &w.Instances[i]; owns(w.Rollout, inst) {
			m := markOf(inst)
			needed[m.Version], needed[m.Before.Version] = true, true
		}
	}
	for _, kept := range status.Versions {
		if !needed[kept.Number] {
			continue
		}
		if v, err := shelf.version(ctx, kept.Digest); err != nil {
			first = cmp.Or(first, fmt.Errorf("loading version %d: %w", kept.Number, err))
		} else {
			w.Versions[kept.Number] = v
		}
	}
	return first
}

// AssumeClusters is for a reader who may not list Clusters. It takes those of the Rollout's Instances to be selected and well.
func (w *World) AssumeClusters() {
	w.Rollout, w.Versions = w.Rollout.DeepCopy(), nil
	w.Rollout.Spec.Selector, w.Rollout.Spec.Template.ServiceAccountName = metav1.LabelSelector{}, ""
	well := v1alpha1.ClusterStatus{Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue}}}
	for i := range w.Instances {
		if inst := &w.Instances[i]; owns(w.Rollout, inst) {
			w.Clusters = append(w.Clusters, v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: inst.Spec.Cluster}, Status: well})
		}
	}
}

// Selects reports whether a Rollout is for a Cluster.
func Selects(rollout *v1alpha1.Rollout, cluster *v1alpha1.Cluster) bool {
	// A tenant's values must not tell it the names and labels of other people's clusters.
	granted := rollout.Spec.Template.ServiceAccountName == "" ||
		slices.ContainsFunc(cluster.Spec.Grants, func(g v1alpha1.Grant) bool { return slices.Contains(g.Namespaces, rollout.Namespace) })
	return granted && rollout.DeletionTimestamp == nil && cluster.DeletionTimestamp == nil && matches(&rollout.Spec.Selector, cluster)
}

// members gives the selected clusters, in the order of their turns.
func (w *World) members() []*member {
	return w.membersAmong(func(cluster *v1alpha1.Cluster) bool { return Selects(w.Rollout, cluster) })
}

func (w *World) membersAmong(selected func(*v1alpha1.Cluster) bool) []*member {
	instances, configs := map[string]*v1alpha1.Instance{}, map[string][]*v1alpha1.Config{}
	for i := range w.Instances {
		instances[w.Instances[i].Name] = &w.Instances[i]
	}
	for i := range w.Configs {
		configs[w.Configs[i].Spec.Instance] = append(configs[w.Configs[i].Spec.Instance], &w.Configs[i])
	}
	var members []*member
	for i := range w.Clusters {
		if cluster := &w.Clusters[i]; selected(cluster) {
			name := instanceName(w.Rollout.Name, cluster.Name)
			members = append(members, newMember(w, cluster, instances[name], configs[name]))
		}
	}
	rank := func(m *member) string {
		if value, ok := m.cluster.Labels[w.Rollout.Spec.OrderBy]; ok {
			return value
		}
		return "~" // after any label's value
	}
	slices.SortFunc(members, func(a, b *member) int {
		return cmp.Or(compareNaturally(rank(a), rank(b)), compareNaturally(a.cluster.Name, b.cluster.Name))
	})
	return members
}

// compareNaturally puts edge-2 before edge-10.
func compareNaturally(a, b string) int {
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
