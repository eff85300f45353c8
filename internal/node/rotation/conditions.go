package rotation

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	davit "github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
)

const ready = davit.ConditionReady

func (p *pass) setConditions(set func(*[]metav1.Condition)) {
	var conditions []metav1.Condition
	for _, c := range p.status.Conditions {
		conditions = append(conditions, metav1.Condition(c))
	}
	set(&conditions)
	p.status.Conditions, p.status.ObservedGeneration = nil, p.ru.Generation
	for _, c := range conditions {
		p.status.Conditions = append(p.status.Conditions, v1alpha1.Condition(c))
	}
}

// say tells what a rotation that goes on is doing, or waits for.
func (p *pass) say(reason, format string, args ...any) {
	p.setConditions(func(conditions *[]metav1.Condition) {
		condition.Reconciling(conditions, p.ru.Generation, reason, fmt.Sprintf(format, args...))
	})
}

func (p *pass) sayPaused() {
	p.setConditions(func(conditions *[]metav1.Condition) {
		condition.Stalled(conditions, p.ru.Generation, v1alpha1.ReasonPaused, "no further batch is drained until it is resumed")
	})
}

// sayBatch tells of the member that the batch waits for, preferring one that a budget holds.
func (p *pass) sayBatch() {
	unheld := func(m v1alpha1.Member) int {
		if len(m.Blocked) > 0 && len(m.Blocked[0].Budgets) > 0 {
			return 0
		}
		return 1
	}
	m := slices.MinFunc(p.status.Batch, func(a, b v1alpha1.Member) int { return cmp.Or(unheld(a)-unheld(b), rank(a.Step)-rank(b.Step)) })
	text := fmt.Sprintf("batch %d: %s is at step %s", p.status.Journal.Batches, m.Name(), m.Step)
	if m.Message != "" {
		text += ": " + m.Message
	}
	p.say(v1alpha1.ReasonRotating, "%s", text)
}
