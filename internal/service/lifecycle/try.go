package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/service/provider"
)

// A Step is something that can fail, and that then waits for its own next try.
type Step struct {
	// Name is its key in the journal.
	Name string
	// Type words its conditions. While one without a type waits its turn, they stay as they are.
	Type services.OperationType
}

var (
	stepCreate  = Step{"create", services.Create}
	stepDiscard = Step{"discard", services.Create}
	stepUpdate  = Step{"update", services.Update}
	stepDelete  = Step{"delete", services.Delete}
	stepCheck   = Step{Name: "check"}
)

// Try takes a step that needs the server, unless it has failed with the same inputs and is not due yet.
// A failure is counted in the journal and comes back as a Rest. Only [Pass.Succeed] ends the count.
func (p *Pass) Try(ctx context.Context, step Step, act func() error) error {
	if err := p.reach(ctx); err != nil {
		return err
	}
	last, failed := p.Journal.Retries[step.Name]
	// A broker that has forbidden an update has done so whatever else is edited.
	sameSpec := last.Generation == p.object.GetGeneration() || step == stepUpdate && last.At == nil
	if failed && sameSpec && last.Inputs == p.inputs(ctx) && (last.At == nil || time.Now().Before(last.At.Time)) {
		return restAfter(last)
	}
	if err := p.takeSeat(step); err != nil {
		return err
	}
	err := act()
	switch failure := provider.ErrorOf(err); {
	case !p.isFailure(ctx, err):
		return err
	case failure.Busy:
		age := time.Since(p.status.Condition(services.ConditionSucceeded).LastTransitionTime.Time)
		if failure.Status == http.StatusTooManyRequests || services.Settled(p.object) {
			age = 0
		}
		return p.waiting(step, p.Mask(ctx, err.Error()), later(failure.Until, time.Now().Add(p.pollAfter(age))))
	}
	p.fail(ctx, step, err)
	return restAfter(p.Journal.Retries[step.Name])
}

// isFailure tells a step's own failure from the ways in which a pass ends, and from a race on the hub.
func (p *Pass) isFailure(ctx context.Context, err error) bool {
	_, rests := errors.AsType[*Rest](err)
	return err != nil && !rests && !errors.Is(err, ErrAgain) && p.unsaved == nil && ctx.Err() == nil && !kube.IsRace(err)
}

// waiting is the Rest of a step that the server has no time for. It keeps the last real failure in view.
func (p *Pass) waiting(step Step, why string, until time.Time) *Rest {
	rest := &Rest{}
	if step.Type != "" {
		if last, failed := p.Journal.Retries[step.Name]; failed {
			why += "; the last try failed: " + last.Message
		}
		rest = p.working(step.Type, why)
	}
	rest.Until = until
	return rest
}

// fail counts a failure.
func (p *Pass) fail(ctx context.Context, step Step, err error) {
	retry, failure := p.Journal.Retries[step.Name], provider.ErrorOf(err)
	if retry.Generation != p.object.GetGeneration() {
		retry.Failures = 0
	}
	retry = services.Retry{
		Failures: retry.Failures + 1, Reason: step.Type.Failed(), Message: p.Mask(ctx, err.Error()), Generation: p.object.GetGeneration(), Inputs: p.inputs(ctx),
	}
	switch {
	case errors.Is(err, errMissing):
		retry.Reason = services.ReasonNotFound
	case failure.Denied:
		retry.Reason = services.ReasonFailed
	case step == stepDiscard:
		retry.Message = condition.Cut(cmp.Or(p.Journal.Retries[stepCreate.Name].Message, "the create has failed") + "; its remains are not deleted yet: " + retry.Message)
	}
	if !isFinal(err) && (step != stepUpdate || !failure.Final) {
		retry.At = &metav1.MicroTime{Time: later(failure.Until, time.Now().Add(p.Backoff(retry.Failures)))}
	}
	p.Journal.Unusable = p.Journal.Unusable || failure.Unusable
	p.SetRetry(step, retry)
	ctrl.LoggerFrom(ctx).Info("a step has failed", "step", step.Name, "failures", retry.Failures, "cause", retry.Message)
	// An event's note has room for 1 KiB.
	p.Events.Eventf(p.stored, nil, corev1.EventTypeWarning, retry.Reason, step.Name, "%.250s", retry.Message)
}

// SetRetry writes a step's failure to the journal.
func (p *Pass) SetRetry(step Step, retry services.Retry) {
	if p.Journal.Retries == nil {
		p.Journal.Retries = map[string]services.Retry{}
	}
	p.Journal.Retries[step.Name] = retry
}

// Succeed forgets the failures of a step.
func (p *Pass) Succeed(step Step) { delete(p.Journal.Retries, step.Name) }

func restAfter(retry services.Retry) *Rest {
	rest := &Rest{Reason: retry.Reason, Message: retry.Message, Stalled: retry.At == nil}
	if retry.At != nil {
		rest.Until = retry.At.Time
	}
	return rest
}

// inputs is the digest of all that a step depends on besides the generation.
func (p *Pass) inputs(ctx context.Context) string {
	var fingerprint string
	var brokerVersion int64
	if p.access != nil {
		if fingerprint = p.access.Fingerprint; p.access.Broker != nil {
			brokerVersion = p.access.Broker.Generation
		}
	}
	read := p.readParameters(ctx)
	return p.Key.Digest(fingerprint, brokerVersion, p.subject.Digest(), read.digest, read.problem(), p.object.GetAnnotations()[services.RetryAnnotation])
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
