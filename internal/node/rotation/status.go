package rotation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/node/nodes"
)

// maxListed bounds each list of a status that is only for people.
const maxListed = 200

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
	if err := p.hub.Status().Update(ctx, written); err != nil {
		return &saveError{fmt.Errorf("storing the status: %w", err)}
	}
	if before, now := p.stored.Condition(ready), p.status.Condition(ready); before.Message != now.Message {
		ctrl.LoggerFrom(ctx).V(1).Info(now.Message, "status", p.status.CurrentStatus, "reason", now.Reason)
	}
	p.ru.ResourceVersion, p.stored = written.ResourceVersion, p.status.DeepCopy()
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
	for i := range status.Batch {
		m := &status.Batch[i]
		m.Message = condition.Cut(m.Message)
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
		case inBatch && p.survey.Surges(m) && !status.CurrentStatus.Ended():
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

// end makes the status final. The marks are lifted first, and the sweeper makes up for a failure to.
func (p *pass) end(ctx context.Context, phase v1alpha1.Phase, reason, message string) {
	status, now := p.status, time.Now().UTC().Truncate(time.Second)
	p.memo.stopScripts(nil)
	p.memo.stopDrains()
	if p.memo.cluster != nil && status.Journal.Batches > 0 {
		if err := lift(ctx, p.memo.cluster.Clientset, func(owner nodes.Owner) (bool, error) { return owner == p.owner(), nil }); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "cannot lift the marks from the Nodes yet")
		}
		// A call that failed may have been carried out in part. If the group cannot be read, what was last seen stands.
		if p.memo.group == nil {
			_ = p.look(ctx)
		}
	}
	status.CurrentStatus, status.EndTime = phase, now.Format(time.RFC3339)
	status.StartTime = cmp.Or(status.StartTime, status.EndTime)
	if began, err := time.Parse(time.RFC3339, status.StartTime); err == nil {
		status.TotalProcessingTime = max(now.Sub(began), 0).Round(time.Second).String()
	}
	status.Journal.Old, status.Journal.ReadyInstances = nil, nil
	p.project()
	state := condition.Ready
	if phase == v1alpha1.PhaseError {
		state, message = condition.Stalled, message+leftInStandby(status.Standby)
	}
	p.setConditions(func(conditions *[]metav1.Condition) {
		state(conditions, p.ru.Generation, reason, message)
		condition.Set(conditions, p.ru.Generation, v1alpha1.ConditionComplete, true, reason, message)
	})
	p.tellFinished(message)
	ctrl.LoggerFrom(ctx).Info(message, "status", phase, "reason", reason)
}

func leftInStandby(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return fmt.Sprintf(". Left in Standby, for the group's next RollingUpgrade to take over: %s", strings.Join(ids, ", "))
}
