package rollout

import (
	"cmp"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// keptOrphans bounds status.orphaned.
const keptOrphans = 100

// dismiss deletes the Instances of clusters that are not selected. Their Configs go with them.
func (d *decider) dismiss() {
	selected := map[string]bool{}
	for _, m := range d.members {
		selected[m.name] = true
		if m.inst != nil && m.inst.DeletionTimestamp == nil && m.inst.Status.Revision != 0 && m.inst.Spec.Adopt {
			d.status.Orphaned = slices.DeleteFunc(d.status.Orphaned, func(name string) bool { return name == m.cluster.Name })
		}
	}
	present := map[string]bool{}
	for i := range d.Instances {
		inst := &d.Instances[i]
		present[inst.Name] = true
		if owns(d.Rollout, inst) && !selected[inst.Name] {
			d.leaving = append(d.leaving, inst)
		}
	}
	slices.SortFunc(d.leaving, func(a, b *v1alpha1.Instance) int { return compareNaturally(a.Name, b.Name) })
	for _, inst := range d.leaving {
		d.release(inst)
	}
	// One that was written late has no Instance to go with.
	for i := range d.Configs {
		if config := &d.Configs[i]; owns(d.Rollout, config) && config.DeletionTimestamp == nil && !present[config.Spec.Instance] && !selected[config.Spec.Instance] {
			d.Steps = append(d.Steps, Step{Delete: config})
		}
	}
	d.Done = d.Rollout.DeletionTimestamp != nil && len(d.leaving)+len(d.Steps) == 0
}

func (d *decider) release(inst *v1alpha1.Instance) {
	deleted := d.Rollout.DeletionTimestamp != nil
	policy := d.spec.LeavePolicy
	if deleted {
		policy = d.spec.DeletionPolicy
	}
	i := slices.IndexFunc(d.Clusters, func(c v1alpha1.Cluster) bool { return c.Name == inst.Spec.Cluster })
	switch {
	case i < 0, !deleted && d.Clusters[i].DeletionTimestamp != nil:
		// Removing a Cluster touches nothing on it.
		policy = v1alpha1.DeletionOrphan
	case inst.DeletionTimestamp != nil && (policy != v1alpha1.DeletionOrphan || inst.Spec.DeletionPolicy != v1alpha1.DeletionDelete):
		// Only an explicit Orphan gives up an uninstall that has begun.
		return
	case policy == v1alpha1.DeletionDelete && !deleted:
		thaw := frozenUntil(d.spec.Freezes, &d.Clusters[i], d.Now)
		if d.wakeAt(thaw); d.spec.Paused || !thaw.IsZero() {
			return
		}
	}
	policy = cmp.Or(policy, v1alpha1.DeletionOrphan)
	if policy == v1alpha1.DeletionOrphan && !deleted && inst.Status.FirstDeployed != nil && !slices.Contains(d.status.Orphaned, inst.Spec.Cluster) {
		d.status.Orphaned = append(d.status.Orphaned[max(len(d.status.Orphaned)+1-keptOrphans, 0):], inst.Spec.Cluster)
	}
	var step Step
	if inst.Spec.DeletionPolicy != policy {
		inst = inst.DeepCopy()
		inst.Spec.DeletionPolicy, step.Object = policy, inst
	}
	if inst.DeletionTimestamp == nil {
		step.Delete = inst
	}
	if step.Object != nil || step.Delete != nil {
		d.Steps = append(d.Steps, step)
	}
}
