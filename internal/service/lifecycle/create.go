package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	ctrl "sigs.k8s.io/controller-runtime"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// create adopts the resource if it exists, and makes it if not.
func (p *Pass) create(ctx context.Context) error {
	if err := p.subject.MayCreate(ctx); err != nil {
		return err
	}
	return p.Try(ctx, stepCreate, func() error {
		if err := p.hold(ctx, true); err != nil {
			return err
		}
		j := p.Journal
		if j.Call != nil && j.Call.ID != "" {
			return p.repeatCreate(ctx)
		}
		if err := p.reclaim(ctx); err != nil {
			return err
		}
		switch found, err := p.find(ctx); {
		case err != nil:
			return err
		case found != nil:
			ctrl.LoggerFrom(ctx).Info("adopting what exists already", "id", found.ID)
			return p.adopt(ctx, found)
		case j.Call != nil && j.Applied.Name != p.subject.Name() && p.inFlight() != nil:
			// Under the same name, Service Manager would refuse a second.
			return p.inFlight()
		case j.Call != nil:
			// It never arrived. The next one may be for other credentials.
			p.forget()
			return ErrAgain
		}
		return p.beginCreate(ctx)
	})
}

// inFlight is a Rest while a create that got no answer may yet arrive, so that its absence proves nothing.
func (p *Pass) inFlight() error {
	const polls = 6
	if call := p.Journal.Call; call != nil && call.Sent != nil && time.Since(call.Sent.Time) < polls*p.Poll {
		return &Rest{Reason: services.ReasonBlocked, Message: "waiting to see whether a create arrives that got no answer", Until: time.Now().Add(p.Poll)}
	}
	return nil
}

// find asks under the name that was sent as well, since the spec may have been edited after an answer was lost.
func (p *Pass) find(ctx context.Context) (*provider.Resource, error) {
	var found []provider.Resource
	ref := p.Ref()
	for _, name := range slices.Compact([]string{p.Journal.Applied.Name, p.subject.Name()}) {
		if ref.Name = name; name == "" || len(found) > 0 {
			continue
		}
		var err error
		if found, err = p.access.Find(ctx, ref); err != nil {
			return nil, err
		}
	}
	return Match(found, cmp.Or(p.Journal.Applied.InstanceID, p.boundTo()))
}

// Match picks the one resource to adopt, or none. wanted is a binding's instance, if that is known.
func Match(found []provider.Resource, wanted string) (*provider.Resource, error) {
	if wanted != "" {
		// One of that name on another instance has other credentials than those that are asked for.
		found = slices.DeleteFunc(found, func(r provider.Resource) bool { return r.InstanceID != "" && r.InstanceID != wanted })
	}
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return &found[0], nil
	}
	ids := make([]string, len(found))
	for i := range found {
		ids[i] = found[i].ID
	}
	return nil, fmt.Errorf("several resources in Service Manager are marked as this object's, so none is touched: delete or rename all but one of %s", strings.Join(ids, ", "))
}

// boundTo is the id of a binding's instance, if that is known.
func (p *Pass) boundTo() string {
	if inst := p.subject.Instance(); p.isBinding() && inst != nil {
		return inst.Status.InstanceID
	}
	return ""
}

func (p *Pass) beginCreate(ctx context.Context) error {
	draft, err := p.draft(ctx, services.Create)
	if err != nil {
		return err
	}
	if err := draft.Check(p.parameters.Set); err != nil {
		return err
	}
	j := p.Journal
	j.Applied, j.Call = draft.Terms, &services.Call{Type: services.Create, Generation: p.object.GetGeneration(), Sent: new(metav1.NowMicro())}
	if p.remember(); p.access.Direct() {
		j.Call.ID = string(uuid.NewUUID())
	}
	if err := p.Intend(ctx, services.Create); err != nil {
		p.forget()
		return err
	}
	return p.sendCreate(ctx, false)
}

// repeatCreate sends a broker what it may have had already. If that can no longer be put together, the id is given up.
func (p *Pass) repeatCreate(ctx context.Context) error {
	read, sent := p.readParameters(ctx), p.Journal.Applied
	if read.err != nil {
		return read.err
	}
	if read.digest != sent.Parameters || p.subject.Digest() != sent.Spec {
		p.abandon()
		return ErrAgain
	}
	return p.sendCreate(ctx, true)
}

func (p *Pass) sendCreate(ctx context.Context, repeated bool) error {
	j := p.Journal
	result, err := p.access.Send(ctx, ChangeOf(p.object, services.Create, j.Call.ID, j.Applied, services.Terms{}, p.parameters.JSON()))
	switch failure := provider.ErrorOf(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && result.Last.State == provider.Running:
		*p.id = result.ID
		p.learn(result)
		return p.accept(result.Last)
	case err == nil:
		return again(p.made(ctx, result, repeated))
	case failure.Orphan, repeated && failure.Status == http.StatusConflict:
		// The id is davit's own, so a conflict is with its earlier request.
		return p.failCreate(ctx, err)
	case !failure.Doubtful && !repeated:
		if j.Rotation != nil && j.Applied.Predecessor != "" && !failure.Busy && failure.Status != 0 {
			// It may have expired. The next try is an ordinary bind.
			j.Rotation.Predecessor = ""
		}
		// The credentials are still needed to word the failure.
		access := p.access
		p.forget()
		p.access = access
	}
	return err
}

// failCreate counts a failure that has left something behind, which is deleted at once.
func (p *Pass) failCreate(ctx context.Context, err error) error {
	p.failCall(ctx, stepCreate, p.Journal.Applied, err)
	p.abandon()
	return ErrAgain
}

func (p *Pass) abandon() {
	*p.id = p.Ref().ID
	p.endCall()
	p.Journal.Discard = true
}

// forget takes a resource that does not exist out of the journal. What is not about the resource stays.
func (p *Pass) forget() {
	p.endCall()
	j := p.Journal
	*p.id, p.access, p.seen = "", nil, nil
	*j = services.Journal{Retries: j.Retries, Secret: j.Secret, Rotation: j.Rotation}
}

// HandOver is for a resource that another object has taken. This one makes a new one.
func (p *Pass) HandOver() error {
	p.forget()
	p.Journal.Retries = nil
	return ErrAgain
}

// adopt goes on from wherever a resource stands.
func (p *Pass) adopt(ctx context.Context, found *provider.Resource) error {
	j, last := p.Journal, found.Last
	*p.id = found.ID
	p.remember()
	p.learn(found)
	switch {
	case last.State == provider.Running && last.Type != services.Update:
		j.Discard = last.Type == services.Delete
		return p.follow(last)
	case !found.Ready && last.State != provider.Succeeded && last.Type != services.Update:
		return p.failCreate(ctx, operationError(last))
	}
	if err := p.made(ctx, found, false); err != nil {
		return err
	}
	if last.Type == services.Update {
		j.Last, j.Doubtful = services.Update, last.State == provider.Failed
	}
	if last.State == provider.Running {
		return p.follow(last)
	}
	return ErrAgain
}

// examine is for a resource whose id is known, but not whether it was ever made.
func (p *Pass) examine(ctx context.Context) error {
	return p.Try(ctx, stepCreate, func() error {
		found, err := p.access.Read(ctx, p.Ref())
		switch {
		case err == nil:
			return p.adopt(ctx, found)
		case !errors.Is(err, provider.ErrGone):
			return err
		case p.Journal.Last == services.Create:
			// The last that was heard of it is a create that had not succeeded.
			p.forget()
		default:
			p.Journal.Made, p.Journal.Missing = true, true
		}
		return ErrAgain
	})
}

// made takes in a resource that is ready. If spent, a broker may have given its credentials out before.
func (p *Pass) made(ctx context.Context, resource *provider.Resource, spent bool) error {
	j := p.Journal
	if p.isBinding() && p.access.Direct() {
		if err := p.keepCredentials(ctx, resource, spent); errors.Is(err, ErrCredentialsLost) {
			return p.failCreate(ctx, err)
		} else if err != nil {
			return err
		}
	}
	p.learn(resource)
	if err := p.subject.Made(ctx, resource); err != nil {
		return err
	}
	ctrl.LoggerFrom(ctx).Info("the resource is ready", "id", resource.ID)
	*p.id, p.seen, j.Made, j.Last = resource.ID, resource, true, services.Create
	p.endCall()
	p.Succeed(stepCreate)
	p.checked(time.Now())
	return nil
}
