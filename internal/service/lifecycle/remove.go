package lifecycle

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

// finalize ends a deleted object. A create or an update that runs is not waited for.
func (p *Pass) finalize(ctx context.Context) error {
	if !controllerutil.ContainsFinalizer(p.object, services.Finalizer) {
		p.released = true
		return nil
	}
	j := p.Journal
	switch kept, err := p.letsGo(ctx); {
	case err != nil:
		return err
	case kept:
		return p.release(ctx, true)
	case j.Last == services.Delete:
		return p.release(ctx, false)
	case j.Call != nil && j.Call.Type == services.Delete:
		return p.poll(ctx)
	}
	if err := p.subject.MayDelete(ctx); err != nil {
		return err
	}
	// Without credentials, only what was written down can have been sent.
	if !p.mayExist() && p.reach(ctx) != nil {
		return p.release(ctx, false)
	}
	return p.Try(ctx, stepDelete, func() error {
		if p.Ref().ID == "" {
			if err := p.identify(ctx); err != nil {
				return err
			}
		}
		return p.remove(ctx)
	})
}

// identify looks for the resource of a deleted object that has no id. It returns nil if there is one to delete.
func (p *Pass) identify(ctx context.Context) error {
	found, err := p.find(ctx)
	switch {
	case err != nil && (p.mayExist() || !provider.ErrorOf(err).Denied):
		return err
	case found == nil && p.Journal.Access != "" && !p.trusted():
		return p.distrust()
	case found == nil && p.inFlight() != nil:
		return p.inFlight()
	case found == nil:
		return again(p.removed(ctx))
	}
	// What a namesake has let go is not this object's until it has adopted it.
	if receipt, err := FindReceipt(ctx, p.Hub, p.object, ""); err != nil {
		return err
	} else if receipt != nil && receipt.ID == found.ID {
		return again(p.removed(ctx))
	}
	*p.id = found.ID
	p.remember()
	return nil
}

// letsGo reports whether the resource is to outlive the object.
func (p *Pass) letsGo(ctx context.Context) (bool, error) {
	if p.object.Order().DeletionPolicy == services.DeletionOrphan {
		return true, nil
	}
	// Either counts, as the deletion of instances may take bindings with it.
	return CRDsDeleted(ctx, p.Hub, services.InstanceResource+"."+services.GroupVersion.Group, services.BindingResource+"."+services.GroupVersion.Group)
}

// CRDsDeleted reports whether any of some CRDs is gone or going.
func CRDsDeleted(ctx context.Context, hub client.Reader, names ...string) (bool, error) {
	for _, name := range names {
		crd := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}}
		if err := hub.Get(ctx, client.ObjectKey{Name: name}, crd); apierrors.IsNotFound(err) || crd.DeletionTimestamp != nil {
			return true, nil
		} else if err != nil {
			return false, fmt.Errorf("looking whether the CRD %s is being deleted: %w", name, err)
		}
	}
	return false, nil
}

// discard deletes what a failed create has left.
func (p *Pass) discard(ctx context.Context) error {
	return p.Try(ctx, stepDiscard, func() error { return p.remove(ctx) })
}

func (p *Pass) remove(ctx context.Context) error {
	if err := p.Intend(ctx, services.Delete); err != nil {
		return err
	}
	ref := p.Ref()
	result, err := p.access.Send(ctx, provider.Change{Type: services.Delete, Ref: ref})
	switch gone := errors.Is(err, provider.ErrGone); {
	case gone && !p.trusted():
		return p.distrust()
	case err != nil && !gone:
		return err
	case err == nil && result.Last.State == provider.Running:
		*p.id = ref.ID
		p.remember()
		return p.follow(result.Last)
	}
	return again(p.removed(ctx))
}

func (p *Pass) distrust() error {
	what := "its ServiceInstance is gone"
	if p.Journal.Access != "" {
		what = "the Secret " + p.Journal.Access + " is gone or for another account, with whose credentials it was made"
	}
	return fmt.Errorf("the resource may still exist: %s, and those in %s do not show it. Bring that back, or set spec.deletionPolicy to Orphan", what, p.access.Secret)
}

// removed takes in that the resource is gone.
func (p *Pass) removed(ctx context.Context) error {
	id := p.Ref().ID
	if p.isBinding() && p.Journal.Broker != "" {
		if err := p.dropCredentials(ctx, id); err != nil {
			return err
		}
	}
	if id != "" {
		if err := p.dropReceipt(ctx, id); err != nil {
			return err
		}
	}
	ctrl.LoggerFrom(ctx).Info("the resource is gone", "id", id)
	p.forget()
	if p.Succeed(stepDiscard); p.Deleting() {
		p.Journal.Last = services.Delete
	}
	return nil
}

func (p *Pass) release(ctx context.Context, kept bool) error {
	if kept && p.Ref().ID != "" {
		ctrl.LoggerFrom(ctx).Info("letting the resource go", "id", p.Ref().ID)
		if err := p.leaveReceipt(ctx); err != nil {
			return err
		}
	}
	if err := p.subject.Release(ctx, kept); err != nil {
		return err
	}
	err := client.IgnoreNotFound(p.hold(ctx, false))
	p.released = err == nil
	return err
}
