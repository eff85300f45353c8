package instance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/provider"
)

// A subject is a [lifecycle.Subject].
type subject struct {
	pass *lifecycle.Pass
	inst *services.ServiceInstance
}

func (s *subject) Instance() *services.ServiceInstance { return s.inst }
func (s *subject) Name() string                        { return s.inst.ExternalName() }
func (s *subject) Digest() string                      { return Digest(s.inst) }
func (s *subject) Usable() bool                        { return true }
func (s *subject) MayCreate(context.Context) error     { return nil }
func (s *subject) Release(context.Context, bool) error { return nil }

func (s *subject) Delivered(context.Context) []json.RawMessage { return nil }

// Begin drops the labels by which SAP's operator found the watchers of a Secret.
func (s *subject) Begin(ctx context.Context) error {
	if s.inst.Status.ForceReconcile {
		s.inst.Status.ForceReconcile = false
		s.pass.Force()
	}
	return s.pass.Mark(ctx, func(object client.Object) {
		maps.DeleteFunc(object.GetLabels(), func(key, _ string) bool { return strings.HasPrefix(key, services.SecretRefLabelPrefix) })
	})
}

func (s *subject) Draft(ctx context.Context, op services.OperationType) (lifecycle.Draft, error) {
	return Draft(ctx, s.pass.Server(), s.inst, op)
}

func (s *subject) Made(ctx context.Context, made *provider.Resource) error {
	planID := made.PlanID
	if planID == "" {
		planID = s.pass.Journal.Applied.PlanID
	}
	switch plan, err := s.pass.Server().Plan(ctx, provider.Choice{ID: planID}); {
	case err == nil:
		s.inst.Status.Tags = plan.Tags
	case !isUnlisted(err):
		return err
	}
	if made.Shared {
		s.showShared(true, services.ReasonShareSucceeded, "")
	}
	return nil
}

func isUnlisted(err error) bool {
	_, unlisted := errors.AsType[provider.PlanError](err)
	return unlisted
}

// Tend shares whether or not an update has failed, but not beside one that may be running.
func (s *subject) Tend(ctx context.Context) error {
	watch := s.inst.Spec.WatchParametersFromChanges
	err := s.pass.Update(ctx, watch != nil && *watch)
	if err == nil {
		s.inst.Status.HashedSpec = Hash(s.inst)
	}
	if _, rests := errors.AsType[*lifecycle.Rest](err); err != nil && !rests || s.pass.Journal.Call != nil {
		return err
	}
	if shareErr := s.share(ctx); shareErr != nil {
		return shareErr
	}
	return err
}

func (s *subject) MayDelete(ctx context.Context) error {
	if s.inst.PreventsDeletion() {
		return &lifecycle.Rest{Reason: services.ReasonBlocked, Stalled: true, Message: fmt.Sprintf(
			"the annotation %s keeps the service: remove it to deprovision, or set spec.deletionPolicy to Orphan to let the service go", services.PreventDeletionAnnotation)}
	}
	if err := s.pass.Unneeded(ctx); err != nil {
		return err
	}
	// The cache can only hold a deletion back.
	for _, reader := range []client.Reader{s.pass.Cache, s.pass.Hub} {
		var all services.ServiceBindingList
		if err := reader.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
			return fmt.Errorf("looking for its bindings: %w", err)
		}
		// A stranger can give a binding the finalizer, but not a status.
		all.Items = slices.DeleteFunc(all.Items, func(b services.ServiceBinding) bool {
			tried := b.Status.BindingID != "" || b.Status.Journal != nil && b.Status.Journal.Call != nil
			return !tried && !access.Allows(s.inst, b.Namespace, s.pass.Access.RestrictBindings)
		})
		if names := Bindings(s.inst, all.Items); len(names) > 0 {
			return lifecycle.Blocked("waiting for its bindings to be deleted: " + strings.Join(names, ", "))
		}
	}
	// Service Manager refuses by itself. A broker relies on the platform.
	if s.pass.Journal.Broker == "" {
		return nil
	}
	released, err := s.pass.ReleasedBindings(ctx, s.inst.Status.InstanceID)
	if len(released) > 0 {
		return lifecycle.Blocked("the broker still has bindings that were let go: create " + strings.Join(released, ", ") + " again, and delete that")
	}
	return err
}

// Bindings names those among all that must go before an instance does.
func Bindings(inst *services.ServiceInstance, all []services.ServiceBinding) (names []string) {
	for i := range all {
		if b := &all[i]; b.InstanceKey() == client.ObjectKeyFromObject(inst) && controllerutil.ContainsFinalizer(b, services.Finalizer) {
			names = append(names, client.ObjectKeyFromObject(b).String())
		}
	}
	slices.Sort(names)
	return names
}
