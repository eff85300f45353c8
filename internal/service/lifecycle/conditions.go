package lifecycle

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/condition"
)

// working is the Rest of an operation that has not ended. The failure of a create stays in view while its remains are deleted.
func (p *Pass) working(op services.OperationType, message string) *Rest {
	if failed, has := p.Journal.Retries[stepCreate.Name]; has && p.Journal.Discard && !p.Deleting() {
		return &Rest{Reason: failed.Reason, Message: failed.Message}
	}
	return &Rest{Reason: op.InProgress(), Message: cmp.Or(message, "Pending")}
}

// show sets the conditions. rest is nil if the object is settled.
func (p *Pass) show(rest *Rest) {
	j, conditions, generation := p.Journal, &p.status.Conditions, p.object.GetGeneration()
	remove := func(types ...string) {
		*conditions = slices.DeleteFunc(*conditions, func(c metav1.Condition) bool { return slices.Contains(types, c.Type) })
	}
	switch {
	case rest == nil:
		remove(v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled)
		condition.Set(conditions, generation, services.ConditionSucceeded, true, j.Last.Done(), "The spec is in force")
	case rest.Reason == services.ReasonNotFound:
		*conditions = slices.DeleteFunc(*conditions, func(c metav1.Condition) bool { return c.Type != services.ConditionReady })
		condition.Set(conditions, generation, services.ConditionReady, false, rest.Reason, rest.Message)
		p.status.Ready, p.status.ObservedGeneration = metav1.ConditionFalse, generation
		return
	case rest.Reason == "" && j.Missing:
		return
	case rest.Reason == "" && meta.FindStatusCondition(*conditions, services.ConditionSucceeded) == nil:
		p.show(p.working(services.Create, ""))
		return
	case rest.Reason != "":
		state, other, about := v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled, cmp.Or(rest.Generation, generation)
		if rest.Stalled {
			state, other = other, state
		}
		remove(other)
		condition.Set(conditions, about, services.ConditionSucceeded, false, rest.Reason, rest.Message)
		condition.Set(conditions, about, state, true, rest.Reason, rest.Message)
	}
	remove(services.ConditionLegacyFailed)
	p.status.ObservedGeneration = p.status.Condition(services.ConditionSucceeded).ObservedGeneration
	p.showReadiness()
	// The columns of both kinds read the first.
	first := slices.IndexFunc(*conditions, func(c metav1.Condition) bool { return c.Type == services.ConditionSucceeded })
	(*conditions)[0], (*conditions)[first] = (*conditions)[first], (*conditions)[0]
}

func (p *Pass) showReadiness() {
	ready, reason := p.Journal.Made && p.subject.Usable(), services.ReasonNotProvisioned
	switch {
	case p.Journal.Missing:
		ready, reason = false, services.ReasonNotFound
	case ready:
		reason = services.ReasonProvisioned
	}
	condition.Set(&p.status.Conditions, p.status.ObservedGeneration, services.ConditionReady, ready, reason, "")
	p.status.Ready = p.status.Condition(services.ConditionReady).Status
}
