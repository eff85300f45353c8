package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/provider"
)

// maxTurns ends a pass that keeps finding more to do, such as rotations that are due at once.
const maxTurns = 8

// A Pass takes one object as far as it can go without waiting.
type Pass struct {
	*Engine
	Journal *services.Journal

	controller *controller
	object     services.Object
	status     *services.Progress
	id         *string
	subject    Subject
	// stored is the object as the hub has it, and unsaved the error of a write of it.
	stored  services.Object
	unsaved error
	// released is true once the finalizer is gone.
	released bool
	wake     time.Time

	access     *access.Access
	parameters *parametersRead
	// seen is what the server has said of the resource in this pass.
	seen *provider.Resource
}

// run returns when to come back. It is zero if only a watch can tell.
func (p *Pass) run(ctx context.Context) (time.Time, error) {
	err := p.subject.Begin(ctx)
	if err == nil {
		err = ErrAgain
	}
	for turn := 0; errors.Is(err, ErrAgain); turn++ {
		if turn == maxTurns {
			err = &Rest{Until: time.Now().Add(p.pollAfter(0))}
			break
		}
		err = p.turn(ctx)
	}
	rest, rests := errors.AsType[*Rest](err)
	switch {
	case p.released || ctx.Err() != nil:
		return time.Time{}, nil
	case rests:
		err = nil
		p.WakeAt(rest.Until)
	case err != nil:
		rest = &Rest{}
	}
	p.show(rest)
	return p.wake, errors.Join(err, p.saveOutcome(ctx))
}

// turn takes the first step that applies.
func (p *Pass) turn(ctx context.Context) error {
	switch j := p.Journal; {
	case p.Deleting():
		return p.finalize(ctx)
	case j.Call != nil && j.Call.Accepted != nil:
		return p.poll(ctx)
	case j.Discard:
		return p.discard(ctx)
	case !j.Made && *p.id != "":
		return p.examine(ctx)
	case !j.Made:
		return p.create(ctx)
	case j.Missing:
		return p.check(ctx)
	}
	if err := p.hold(ctx, true); err != nil {
		return err
	}
	if err := p.subject.Tend(ctx); err != nil {
		return err
	}
	return p.check(ctx)
}

// again turns the success of a step into the next turn.
func again(err error) error {
	if err == nil {
		return ErrAgain
	}
	return err
}

// Deleting reports whether the object is being deleted.
func (p *Pass) Deleting() bool { return p.object.GetDeletionTimestamp() != nil }

// WakeAt asks for another pass by a time. A zero time asks for none.
func (p *Pass) WakeAt(at time.Time) {
	if !at.IsZero() && (p.wake.IsZero() || at.Before(p.wake)) {
		p.wake = at
	}
}

// mayExist reports whether anything of the object may be on a server.
func (p *Pass) mayExist() bool { return *p.id != "" || p.Journal.Call != nil }

func (p *Pass) isBinding() bool {
	_, is := p.object.(*services.ServiceBinding)
	return is
}

func statusOf(object services.Object) any {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // it was decoded from JSON
	return fields["status"]
}

func sameStatus(a, b services.Object) bool {
	return equality.Semantic.DeepEqual(statusOf(a), statusOf(b))
}

func (p *Pass) copy() services.Object { return p.object.DeepCopyObject().(services.Object) }

// save writes the status if the object is still as it was read.
func (p *Pass) save(ctx context.Context) error {
	if sameStatus(p.object, p.stored) {
		return nil
	}
	written := p.copy()
	if p.unsaved = p.Hub.Status().Update(ctx, written); p.unsaved != nil {
		return fmt.Errorf("writing the status: %w", p.unsaved)
	}
	p.stored = written
	p.object.SetResourceVersion(written.GetResourceVersion())
	return nil
}

// Intend writes the journal down before an act. If it fails, the act must not follow.
func (p *Pass) Intend(ctx context.Context, op services.OperationType) error {
	if op == "" {
		p.show(&Rest{})
	} else {
		p.show(p.working(op, ""))
	}
	return p.save(ctx)
}

// saveOutcome is save for what has happened, which an edit in the meantime does not make untrue.
func (p *Pass) saveOutcome(ctx context.Context) error {
	err := p.save(ctx)
	if !apierrors.IsConflict(err) {
		return client.IgnoreNotFound(err)
	}
	live := p.controller.kind.New()
	if p.Hub.Get(ctx, client.ObjectKeyFromObject(p.object), live) != nil || live.GetUID() != p.object.GetUID() || !sameStatus(live, p.stored) {
		return err
	}
	p.object.SetResourceVersion(live.GetResourceVersion())
	return p.save(ctx)
}

// Mark changes the object's metadata, if it is still as it was read.
func (p *Pass) Mark(ctx context.Context, change func(client.Object)) error {
	before, after := p.copy(), p.copy()
	if change(after); equality.Semantic.DeepEqual(before, after) {
		return nil
	}
	if p.unsaved = p.Hub.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); p.unsaved != nil {
		return fmt.Errorf("changing the object's metadata: %w", p.unsaved)
	}
	change(p.object)
	p.object.SetResourceVersion(after.GetResourceVersion())
	return nil
}

// hold adds or drops the finalizer.
func (p *Pass) hold(ctx context.Context, held bool) error {
	switch has := controllerutil.ContainsFinalizer(p.object, services.Finalizer); {
	case held == has, held && p.Deleting():
		return nil
	case held:
		return p.Mark(ctx, func(o client.Object) { controllerutil.AddFinalizer(o, services.Finalizer) })
	}
	return p.Mark(ctx, func(o client.Object) { controllerutil.RemoveFinalizer(o, services.Finalizer) })
}
