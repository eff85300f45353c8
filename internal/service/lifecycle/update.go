package lifecycle

import (
	"context"
	"net/http"

	ctrl "sigs.k8s.io/controller-runtime"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// Update sends a change of the name, the plan or the parameters. watch makes a change in a Secret one too.
func (p *Pass) Update(ctx context.Context, watch bool) error {
	if p.inForce(ctx, watch) {
		p.Succeed(stepUpdate)
		return nil
	}
	return p.Try(ctx, stepUpdate, func() error {
		if err := p.recoverUpdate(ctx); err != nil {
			return err
		}
		draft, err := p.draft(ctx, services.Update)
		if err != nil {
			return err
		}
		if j := p.Journal; !j.Doubtful && j.Call == nil && !Differs(j.Applied, draft.Terms) {
			j.Applied = draft.Terms
			p.Succeed(stepUpdate)
			return nil
		}
		if err := draft.Check(p.parameters.Set); err != nil {
			return err
		}
		return p.sendUpdate(ctx, draft.Terms)
	})
}

// Force makes the next Update send one, whatever has changed or failed.
func (p *Pass) Force() {
	p.Journal.Doubtful = true
	p.Succeed(stepUpdate)
}

// Differs reports whether a server would notice the difference.
func Differs(a, b services.Terms) bool {
	return a.Name != b.Name || a.PlanID != b.PlanID || a.MaintenanceVersion != b.MaintenanceVersion || a.Parameters != b.Parameters
}

// inForce asks no server. It takes parameters that it has no digest of to be those that were sent.
func (p *Pass) inForce(ctx context.Context, watch bool) bool {
	j := p.Journal
	if j.Doubtful || j.Call != nil || j.Applied.Spec != p.subject.Digest() {
		return false
	}
	known := p.Key.Knows(j.Applied.Parameters)
	if known && !watch {
		return true
	}
	read := p.readParameters(ctx)
	if !known && read.err == nil {
		j.Applied.Parameters = read.digest
	}
	return !watch || read.err == nil && read.digest == j.Applied.Parameters
}

// recoverUpdate looks whether the instance is there, and whether an update has arrived whose answer was lost.
// A broker need not be asked: it answers the same request in the same way.
func (p *Pass) recoverUpdate(ctx context.Context) error {
	if p.access.Direct() {
		return nil
	}
	found, err := p.read(ctx)
	if err != nil {
		return p.Vanished(err)
	}
	switch call, last := p.Journal.Call, found.Last; {
	case call == nil || last.Type != services.Update || last.ID == call.Follows:
		return nil
	case last.State == provider.Running:
		return p.accept(last)
	case last.State == provider.Failed:
		return p.failed(ctx, operationError(last))
	default:
		p.updated(call.Terms)
		return ErrAgain
	}
}

func (p *Pass) sendUpdate(ctx context.Context, terms services.Terms) error {
	j, earlier := p.Journal, p.Journal.Call
	change := ChangeOf(p.object, services.Update, *p.id, terms, j.Applied, p.parameters.JSON())
	renamed := j.Applied
	renamed.Name = terms.Name
	change.Doubtful = j.Doubtful || earlier != nil
	change.OnlyName = !change.Doubtful && !Differs(renamed, terms)
	if _, err := p.access.Request(ctx, change); err != nil {
		return err
	}
	j.Call = &services.Call{Type: services.Update, Terms: terms, Generation: p.object.GetGeneration()}
	if p.seen != nil {
		j.Call.Follows = p.seen.Last.ID
	}
	if err := p.Intend(ctx, services.Update); err != nil {
		j.Call = earlier
		return err
	}
	result, err := p.access.Send(ctx, change)
	p.seen = nil
	switch failure := provider.ErrorOf(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && (!failure.Doubtful || failure.Status >= http.StatusInternalServerError && p.access.Direct()):
		j.Call = earlier
		return err
	case err != nil && failure.Status == http.StatusBadGateway:
		// That is Service Manager's word for a broker's failure, which it also keeps as the last operation.
		j.Call, j.Doubtful = nil, true
		return err
	case err != nil:
		return err
	}
	ctrl.LoggerFrom(ctx).Info("the server has taken an update", "id", *p.id)
	if p.learn(result); result.Last.State == provider.Running {
		return p.accept(result.Last)
	}
	p.updated(terms)
	return nil
}

func (p *Pass) updated(terms services.Terms) {
	j := p.Journal
	j.Applied, j.Doubtful, j.Unusable, j.Last = terms, false, false, services.Update
	p.endCall()
	p.Succeed(stepUpdate)
}
