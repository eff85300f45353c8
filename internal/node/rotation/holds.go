package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	davit "github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/wake"
)

// paused reports whether the user holds the rotation. That time counts towards no limit.
func (p *pass) paused() bool {
	if p.ru.Spec.Paused {
		p.status.Journal.WaitingSince = metav1.MicroTime{}
		p.sayPaused()
	}
	return p.ru.Spec.Paused
}

func isReady(inst *davit.Instance) bool {
	return meta.IsStatusConditionTrue(inst.Status.Conditions, davit.ConditionReady)
}

// instances has the davit Instances on the rotation's cluster, by namespace and name.
func (p *pass) instances(ctx context.Context) map[string]*davit.Instance {
	found, all := map[string]*davit.Instance{}, wake.InstancesOf(ctx, p.cache, wake.Subject{Cluster: p.ru.Spec.Cluster})
	for i := range all {
		if inst := &all[i]; inst.Place().Cluster == p.ru.Spec.Cluster && inst.DeletionTimestamp == nil {
			found[client.ObjectKeyFromObject(inst).String()] = inst
		}
	}
	return found
}

// noteInstances records, once, which Instances the gate holds to.
func (p *pass) noteInstances(ctx context.Context) {
	journal := &p.status.Journal
	if !p.ru.Spec.WaitForInstances || journal.InstancesNoted {
		return
	}
	for key, inst := range p.instances(ctx) {
		if isReady(inst) {
			journal.ReadyInstances = append(journal.ReadyInstances, key)
		}
	}
	slices.Sort(journal.ReadyInstances)
	journal.InstancesNoted = true
}

// gated reports whether an Instance that was ready at the start is not.
func (p *pass) gated(ctx context.Context) bool {
	if !p.ru.Spec.WaitForInstances {
		return false
	}
	var unready []string
	instances := p.instances(ctx)
	for _, key := range p.status.Journal.ReadyInstances {
		if inst := instances[key]; inst != nil && !isReady(inst) {
			ready := cmp.Or(meta.FindStatusCondition(inst.Status.Conditions, davit.ConditionReady), &metav1.Condition{})
			unready = append(unready, fmt.Sprintf("Instance %s is not ready: %s", key, ready.Message))
		}
	}
	if len(unready) > 0 {
		p.say(v1alpha1.ReasonAwaitsInstances, "%s", some(unready, "; "))
	}
	return len(unready) > 0
}
