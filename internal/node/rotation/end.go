package rotation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/node/cloud"
	"github.com/davit-io/davit/internal/node/nodes"
)

const (
	// The pauses after a passing error double from the first to the last.
	firstRetry, lastRetry         = 250 * time.Millisecond, 5 * time.Second
	firstThrottled, lastThrottled = 5 * time.Second, time.Minute
	// conflictRetry lets a watch bring the newer Node. After quickConflicts of them, something else is wrong.
	conflictRetry  = 50 * time.Millisecond
	quickConflicts = 20
	// fewRetries are all that is given to a plan, for which someone waits, and to credentials that have never worked.
	fewRetries = 3
)

// A failure ends a rotation.
type failure struct{ reason, message string }

func (f *failure) Error() string { return f.message }

func failf(reason, format string, args ...any) error {
	return &failure{reason, fmt.Sprintf(format, args...)}
}

// conclude turns a round's error into the status: a lasting one ends the rotation, and a passing one is tried again.
// It returns errAgain if another round is due.
func (p *pass) conclude(ctx context.Context, err error) error {
	m := p.memo
	fatal, failed := errors.AsType[*failure](err)
	fault, _ := errors.AsType[*cloud.Error](err)
	fault = cmp.Or(fault, &cloud.Error{})
	impatient := p.ru.Spec.PlanFor != "" || fault.Anonymous && p.status.Journal.Target == ""
	switch {
	case err == nil:
		m.faults, m.conflicts = 0, 0
	case errors.Is(err, errAgain):
		return errAgain
	case failed:
		return p.fail(ctx, fatal.reason, fatal.message)
	case fault.Lasting, kube.IsRefusal(err), impatient && m.faults >= fewRetries:
		return p.fail(ctx, v1alpha1.ReasonRefused, err.Error())
	case apierrors.IsConflict(err) && m.conflicts < quickConflicts:
		m.conflicts++
		p.wakeBy(time.Now().Add(conflictRetry))
	default:
		first, last := firstRetry, lastRetry
		if fault.Throttled {
			first, last = firstThrottled, lastThrottled
		}
		m.notBefore = time.Now().Add(wait.Jitter(min(first<<min(m.faults, 10), last), 0.2))
		m.faults++
		p.wakeAt = m.notBefore
		p.say(v1alpha1.ReasonRetrying, "will try again: %s", err)
		p.warn(fmt.Sprint("retry ", p.status.Journal.Batches), "will try again: %s", err)
	}
	return nil
}

// fail ends a rotation in error. If there are marks to lift, it only notes the cause: a successor that found the steps
// as they were would terminate a drained node that has been open to pods again.
func (p *pass) fail(ctx context.Context, reason, message string) error {
	if p.status.Journal.Batches == 0 {
		p.end(ctx, v1alpha1.PhaseError, reason, message)
		return nil
	}
	// A call that failed may have been carried out in part. If the group cannot be read, what was last seen stands.
	if p.survey != nil && p.memo.group == nil {
		_ = p.look(ctx)
	}
	p.status.Journal.Failure = &v1alpha1.Failure{Reason: reason, Message: condition.Cut(message)}
	return errAgain
}

// windUp follows a stored failure. The sweeper lifts what it cannot.
func (p *pass) windUp(ctx context.Context) {
	p.memo.stopScripts(nil)
	p.memo.stopDrains()
	target, err := p.fleet.Connected(p.status.Journal.Cluster)
	if err == nil {
		err = lift(ctx, target.Cluster.Clientset, func(owner nodes.Owner) (bool, error) { return owner == p.owner(), nil })
	}
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "cannot lift the marks from the Nodes yet")
	}
	cause := p.status.Journal.Failure
	p.end(ctx, v1alpha1.PhaseError, cause.Reason, cause.Message)
}

// end makes the status final.
func (p *pass) end(ctx context.Context, phase v1alpha1.Phase, reason, message string) {
	status, now := p.status, time.Now().UTC().Truncate(time.Second)
	status.CurrentStatus, status.EndTime = phase, now.Format(time.RFC3339)
	status.StartTime = cmp.Or(status.StartTime, status.EndTime)
	if began, err := time.Parse(time.RFC3339, status.StartTime); err == nil {
		status.TotalProcessingTime = max(now.Sub(began), 0).Round(time.Second).String()
	}
	status.Journal.Old, status.Journal.Failure = nil, nil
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
	return ". Left in Standby, for the group's next RollingUpgrade to take over: " + strings.Join(ids, ", ")
}
