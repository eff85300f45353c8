package rotation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/node/drain"
	"github.com/davit-io/davit/internal/node/survey"
)

// plan answers planFor with the functions that a rotation decides by. It writes nothing but the status.
func (p *pass) plan(ctx context.Context) error {
	if err := cmp.Or(p.whollyAfresh(), p.noteTarget()); err != nil {
		return err
	}
	s, stale := p.survey, p.survey.Stale()
	plan := &v1alpha1.Plan{Group: s.Group.Name, Target: s.Target(), Mode: p.settings.Mode(), Instances: len(s.Machines)}
	batches := s.Batches(cmp.Or(p.options.MaxReplacements, survey.Unlimited))
	var drained []string
	for _, batch := range batches {
		var planned v1alpha1.PlannedBatch
		for _, m := range batch {
			if planned.Nodes = append(planned.Nodes, m.Entry()); m.Node != nil {
				drained = append(drained, m.Node.Name)
			}
		}
		plan.Batches = append(plan.Batches, planned)
	}
	blocked, err := drain.Forecast(ctx, p.memo.cluster.Clientset, drained)
	if err != nil {
		return err
	}
	plan.Blocked = blocked[:min(len(blocked), maxListed)]
	p.status.Plan = plan
	if len(stale) > 0 {
		if refusal := p.objection(); refusal != nil {
			return refusal
		}
		if plan.Warnings, err = p.forebodings(ctx, batches); err != nil {
			return err
		}
	}
	p.end(ctx, v1alpha1.PhaseCompleted, v1alpha1.ReasonPlanned, fmt.Sprintf("%d of the %d instances of group %s are stale", len(stale), plan.Instances, plan.Group))
	return nil
}

func (p *pass) forebodings(ctx context.Context, batches [][]survey.Machine) (warnings []string, err error) {
	others, err := p.others(ctx, p.cache)
	if err != nil {
		return nil, err
	}
	rotation := p.ru.DeepCopy()
	rotation.Spec.AsgName = p.survey.Group.Name
	if why := queued(rotation, others, p.options.MaxParallel); why != "" {
		warnings = append(warnings, "it would begin by "+why)
	}
	if capacity := p.survey.Capacity(p.status.Journal.Old); !capacity.Met() {
		warnings = append(warnings, "no batch begins while only "+p.shortfall(ctx, capacity, nil, true))
	}
	if why, _ := p.survey.Unsettled(); why != "" {
		warnings = append(warnings, "no batch begins while "+why)
	}
	if slices.ContainsFunc(batches, p.survey.EmptiesLoadBalancers) {
		warnings = append(warnings, emptyLoadBalancers)
	}
	return warnings, nil
}
