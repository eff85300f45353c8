package rotation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
)

// What a status has only for people is bounded, so that the rest can always be stored.
const (
	maxListed = 200
	// maxTold is how many members of a batch have a message.
	maxTold = 50
)

// A saveError means that the status in memory is not the stored one, so nothing more may be done on it.
type saveError struct{ error }

func (e *saveError) Unwrap() error { return e.error }

// save stores the status, if the object is as it was read. Events and the label go first, so that whoever sees the status finds them.
func (p *pass) save(ctx context.Context) error {
	p.status.CurrentStatus = cmp.Or(p.status.CurrentStatus, v1alpha1.PhaseInit)
	p.project()
	p.publish(ctx, p.ru, p.events)
	p.events = nil
	if equality.Semantic.DeepEqual(p.stored, p.status) {
		return nil
	}
	if err := p.label(ctx, p.ru, p.status.CurrentStatus); err != nil {
		return &saveError{err}
	}
	written := p.ru.DeepCopy()
	// Were upgrade-manager's CRD put back, the server would drop the steps and call them stored.
	if err := p.hub.Status().Update(ctx, written, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
		return &saveError{fmt.Errorf("storing the status: %w", err)}
	}
	if before, now := p.stored.Condition(ready), p.status.Condition(ready); before.Message != now.Message {
		ctrl.LoggerFrom(ctx).V(1).Info(now.Message, "status", p.status.CurrentStatus, "reason", now.Reason)
	}
	p.ru.ResourceVersion, p.stored, p.memo.last = written.ResourceVersion, p.status.DeepCopy(), written
	p.memo.stopScripts(p.status.Batch)
	observe(p.ru, p.samples)
	p.samples = nil
	return nil
}

// label leaves ru as it is, but for its metadata.
func (r *reconciler) label(ctx context.Context, ru *v1alpha1.RollingUpgrade, phase v1alpha1.Phase) error {
	if ru.Labels[v1alpha1.StatusLabel] == string(phase) {
		return nil
	}
	labelled := ru.DeepCopy()
	metav1.SetMetaDataLabel(&labelled.ObjectMeta, v1alpha1.StatusLabel, string(phase))
	if err := r.hub.Patch(ctx, labelled, client.MergeFromWithOptions(ru, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("labelling the RollingUpgrade: %w", err)
	}
	ru.ObjectMeta = labelled.ObjectMeta
	return nil
}

// project fills in the fields that follow from the batch and the survey.
func (p *pass) project() {
	status := p.status
	status.NodeInProcessing = map[string]v1alpha1.NodeInProcessing{}
	var told int
	for i := range status.Batch {
		m := &status.Batch[i]
		if m.Message = condition.Cut(m.Message); m.Message != "" {
			if told++; told > maxTold {
				m.Message, m.Blocked = "", nil
			}
		}
		status.NodeInProcessing[m.Name()] = v1alpha1.NodeInProcessing{
			NodeName: m.Name(), StepName: m.Step, UpgradeStartTime: wholeSeconds(status.Journal.BatchSince), StepStartTime: wholeSeconds(m.Since), StepEndTime: wholeSeconds(m.Since),
		}
	}
	status.LastBatchNodes = slices.Sorted(maps.Keys(status.NodeInProcessing))
	if p.survey == nil || p.ru.Spec.PlanFor != "" {
		return
	}
	status.TotalNodes, status.NodesProcessed, status.CompletePercentage = p.survey.Group.Desired, p.survey.Processed(), ""
	if status.TotalNodes > 0 {
		status.CompletePercentage = fmt.Sprintf("%.0f%%", math.Round(100*float64(status.NodesProcessed)/float64(status.TotalNodes)))
	}
	status.Waiting, status.Standby = nil, p.setAside()
	batch := instancesOf(status.Batch)
	for _, m := range p.survey.Stale() {
		switch inBatch := slices.Contains(batch, m.ID); {
		case !inBatch && len(status.Waiting) < maxListed:
			status.Waiting = append(status.Waiting, m.Entry())
		case inBatch && p.survey.Surges(m) && status.Journal.Failure == nil && !status.CurrentStatus.Ended():
			status.Standby = append(status.Standby, m.ID)
		}
	}
	slices.Sort(status.Standby)
}

func wholeSeconds(t metav1.MicroTime) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }

// count adds one node's time in a step to the statistics and the metrics.
func (p *pass) count(step v1alpha1.Step, took time.Duration) {
	all := &p.status.Statistics
	at := slices.IndexFunc(*all, func(s v1alpha1.Statistic) bool { return s.StepName == step })
	if at < 0 {
		at, *all = len(*all), append(*all, v1alpha1.Statistic{StepName: step})
	}
	(*all)[at].DurationSum.Duration += max(took, 0).Round(time.Millisecond)
	(*all)[at].DurationCount++
	p.samples = append(p.samples, sample{step, took})
}
