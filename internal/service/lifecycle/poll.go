package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// follow polls an operation that was found running.
func (p *Pass) follow(running provider.Operation) error {
	p.Journal.Call = &services.Call{Type: running.Type, Generation: p.object.GetGeneration()}
	if running.Type == services.Update {
		p.Journal.Call.Terms = p.Journal.Applied
	}
	return p.accept(running)
}

// accept notes that the server has begun the call.
func (p *Pass) accept(running provider.Operation) error {
	call := p.Journal.Call
	call.Accepted, call.Operation = new(metav1.NowMicro()), running.ID
	p.status.OperationURL, p.status.OperationType = running.Path, call.Type
	return p.pollLater("", running.Next)
}

func (p *Pass) endCall() {
	p.Journal.Call, p.status.OperationURL, p.status.OperationType = nil, "", ""
	p.controller.polls.Delete(p.object.GetUID())
}

func (p *Pass) pollLater(message string, asked time.Time) *Rest {
	call := p.Journal.Call
	rest := p.working(call.Type, cmp.Or(message, "The server is working on it"))
	rest.Generation, rest.Until = call.Generation, later(asked, time.Now().Add(p.pollAfter(ageOf(call))))
	p.controller.polls.Set(p.object.GetUID(), rest.Until, time.Until(rest.Until))
	return rest
}

// ageOf counts from the first request, however often a create is repeated.
func ageOf(call *services.Call) time.Duration {
	return time.Since(cmp.Or(call.Sent, call.Accepted).Time)
}

// poll follows the call that the server has accepted. No error ends it, but for a broker's limit on its time.
func (p *Pass) poll(ctx context.Context) error {
	if next, early := p.controller.polls.Get(p.object.GetUID()); early {
		return &Rest{Until: next.(time.Time)}
	}
	if err := p.reach(ctx); err != nil {
		return err
	}
	if err := p.takeSeat(Step{}); err != nil {
		return err
	}
	call := p.Journal.Call
	age := ageOf(call)
	op, err := p.access.Poll(ctx, p.Ref(), provider.Operation{Type: call.Type, Path: p.status.OperationURL, ID: call.Operation})
	if errors.Is(err, provider.ErrGone) || call.Type == services.Delete && provider.ErrorOf(err).Status == http.StatusInternalServerError {
		op, err = p.infer(ctx, err)
	}
	switch {
	case err != nil:
	case op.State == provider.Succeeded:
		err = p.succeeded(ctx)
	case op.State == provider.Failed:
		return p.failed(ctx, operationError(*op))
	}
	// Without an operation, the create is about to be sent again.
	forgotten := op == nil && call.Accepted == nil
	if err != nil && !forgotten && !p.isFailure(ctx, err) {
		return err
	}
	switch limit := p.pollLimit(ctx); {
	case limit > 0 && age > limit:
		return p.failed(ctx, fmt.Errorf("the operation has not ended within its limit of %s", limit))
	case forgotten:
		return err
	case err != nil:
		return p.pollLater("Its state is not known: "+p.Mask(ctx, err.Error()), provider.ErrorOf(err).Until)
	}
	return p.pollLater(p.Mask(ctx, op.Description), op.Next)
}

// pollLimit is zero for Service Manager, which has its own.
func (p *Pass) pollLimit(ctx context.Context) time.Duration {
	if !p.access.Direct() {
		return 0
	}
	planID := cmp.Or(p.Journal.Call.Terms.PlanID, p.Journal.Applied.PlanID)
	if plan, err := p.access.Plan(ctx, provider.Choice{ID: planID}); err == nil && plan.MaximumPollingSeconds > 0 {
		return time.Duration(min(plan.MaximumPollingSeconds, 1<<32)) * time.Second
	}
	return p.PollLimit
}

// infer tells from the resource how an operation stands that the server gives no account of.
func (p *Pass) infer(ctx context.Context, pollErr error) (*provider.Operation, error) {
	call := p.Journal.Call
	found, err := p.access.Read(ctx, p.Ref())
	gone, unknown := errors.Is(err, provider.ErrGone), errors.Is(err, provider.ErrUnsupported)
	switch {
	case err != nil && !gone && !unknown:
		return nil, err
	case call.Type == services.Delete && gone && p.trusted():
		return &provider.Operation{State: provider.Succeeded}, nil
	case !errors.Is(pollErr, provider.ErrGone):
		return nil, pollErr
	case found != nil && found.Last.Type == call.Type && found.Last.State != "":
		return &found.Last, nil
	case call.Type == services.Create && found != nil && found.Ready:
		return &provider.Operation{State: provider.Succeeded}, nil
	case call.Type == services.Create && p.access.Direct():
		// A broker does not show what it is still creating. The same request again tells how that stands.
		call.ID, call.Accepted, *p.id = *p.id, nil, ""
		p.status.OperationURL, p.status.OperationType = "", ""
		return nil, ErrAgain
	}
	return &provider.Operation{State: provider.Failed, Description: "the server has forgotten the operation, and the resource does not show that it succeeded"}, nil
}

func operationError(op provider.Operation) error {
	return &provider.Error{Message: cmp.Or(op.Description, "the server says that the operation has failed, but not why"), Consequences: op.Consequences}
}

func (p *Pass) succeeded(ctx context.Context) error {
	switch call := p.Journal.Call; {
	case call.Type == services.Update:
		p.updated(call.Terms)
		return ErrAgain
	case call.Type == services.Delete:
		return again(p.removed(ctx))
	case p.access.Direct() && !p.isBinding():
		return again(p.made(ctx, &provider.Resource{ID: *p.id}, false))
	}
	return p.fetch(ctx)
}

// fetch reads what an asynchronous create has made.
func (p *Pass) fetch(ctx context.Context) error {
	call := p.Journal.Call
	spent := call.Fetched
	if p.access.Direct() {
		call.Fetched = true
		if err := p.Intend(ctx, ""); err != nil {
			call.Fetched = spent
			return err
		}
	}
	switch found, err := p.access.Read(ctx, p.Ref()); {
	case errors.Is(err, provider.ErrGone):
		return p.failCreate(ctx, errors.New("the server says that the create has succeeded, but does not have the resource"))
	case errors.Is(err, provider.ErrUnsupported):
		// The same request again is the only way to the credentials.
		call.ID, call.Accepted, *p.id = *p.id, nil, ""
		return ErrAgain
	case err != nil:
		return err
	default:
		return again(p.made(ctx, found, spent || found.Spent))
	}
}

func (p *Pass) failed(ctx context.Context, err error) error {
	switch j := p.Journal; {
	case j.Call.Type == services.Create:
		return p.failCreate(ctx, err)
	case j.Call.Type == services.Update:
		p.failCall(ctx, stepUpdate, j.Call.Terms, err)
		j.Doubtful = true
	case p.Deleting():
		p.fail(ctx, stepDelete, err)
	default:
		p.fail(ctx, stepDiscard, err)
	}
	p.endCall()
	return ErrAgain
}

// failCall counts the failure of what was sent. If the spec or its Secrets have changed since, those need not wait.
func (p *Pass) failCall(ctx context.Context, step Step, sent services.Terms, err error) {
	p.fail(ctx, step, err)
	if sent.Spec != "" && (sent.Spec != p.subject.Digest() || p.Key.Knows(sent.Parameters) && sent.Parameters != p.readParameters(ctx).digest) {
		retry := p.Journal.Retries[step.Name]
		retry.Failures, retry.Inputs = 0, ""
		p.SetRetry(step, retry)
	}
}
