package binding

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/instance"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/provider"
)

// A subject is a [lifecycle.Subject].
type subject struct {
	pass    *lifecycle.Pass
	binding *services.ServiceBinding
	// inst is nil if there is no such object, or if that is no longer the service that was bound.
	inst *services.ServiceInstance
}

func (s *subject) Instance() *services.ServiceInstance { return s.inst }
func (s *subject) Name() string                        { return s.binding.ExternalName() }

func (s *subject) Digest() string {
	return lifecycle.PlainDigest(s.binding.InstanceKey().String(), s.Name(), s.binding.Spec.Parameters, s.binding.Spec.ParametersFrom)
}

func (s *subject) Usable() bool {
	delivered := s.pass.Journal.Secret
	return delivered != nil && delivered.BindingID == s.binding.Status.BindingID && (s.inst == nil || !isMissing(s.inst))
}

func (s *subject) Made(context.Context, *provider.Resource) error { return nil }
func (s *subject) MayDelete(ctx context.Context) error            { return s.pass.Unneeded(ctx) }

// TakeOver leaves the Secret of a ready binding as it is. Writing it anew could change its bytes, and so restart pods.
func (s *subject) TakeOver() {
	j, status := s.pass.Journal, &s.binding.Status
	j.Applied = services.Terms{Name: s.Name(), InstanceID: status.InstanceID}
	if j.Made {
		seen := cmp.Or(status.Condition(services.ConditionSucceeded).ObservedGeneration, status.ObservedGeneration)
		j.Secret = &services.Delivery{BindingID: status.BindingID, Generation: seen, Content: lifecycle.Unknown}
	}
}

func (s *subject) Begin(ctx context.Context) error {
	if err := s.readInstance(ctx); err != nil || s.pass.Deleting() || !s.binding.IsRetired() {
		return err
	}
	return s.expire(ctx)
}

// misnamed says which of a binding's names no object can have, or is empty.
func misnamed(b *services.ServiceBinding) string {
	for _, field := range [][2]string{{"serviceInstanceName", b.InstanceKey().Name}, {"serviceInstanceNamespace", b.InstanceKey().Namespace}, {"secretName", b.SecretName()}} {
		if len(validation.IsDNS1123Subdomain(field[1])) > 0 {
			return fmt.Sprintf("%s %.80q is no name of an object: it may have lower-case letters, digits, \"-\" and \".\", and no namespace", field[0], field[1])
		}
	}
	return ""
}

func (s *subject) readInstance(ctx context.Context) error {
	if misnamed(s.binding) != "" {
		return nil
	}
	inst := &services.ServiceInstance{}
	switch err := s.pass.Hub.Get(ctx, s.binding.InstanceKey(), inst); {
	case apierrors.IsNotFound(err):
		inst = nil
	case err != nil:
		return fmt.Errorf("reading ServiceInstance %s: %w", s.binding.InstanceKey(), err)
	case s.isReplaced(inst):
		inst = nil
	}
	s.inst = inst
	return nil
}

func (s *subject) isReplaced(inst *services.ServiceInstance) bool {
	bound := s.pass.Journal.Applied.InstanceID
	return bound != "" && inst.Status.InstanceID != bound
}

func isMissing(inst *services.ServiceInstance) bool {
	return inst.Status.Condition(services.ConditionReady).Reason == services.ReasonNotFound
}

// unfit completes "the ServiceInstance db …", and is empty for one that can get a new binding.
func unfit(inst *services.ServiceInstance) string {
	switch {
	case inst == nil:
		return "does not exist"
	case inst.DeletionTimestamp != nil:
		return "is being deleted"
	case isMissing(inst):
		return "is not on its server"
	case !inst.Status.IsReady():
		return "is not ready"
	case inst.Status.Journal != nil && inst.Status.Journal.Unusable:
		return "is not usable, says its broker"
	}
	return ""
}

// Obstacle says why a binding cannot be made for an instance, which may be nil. It is empty if it can.
func Obstacle(b *services.ServiceBinding, inst *services.ServiceInstance, settings access.Settings) string {
	if why := misnamed(b); why != "" {
		return why
	}
	why := unfit(inst)
	if inst != nil && !access.Allows(inst, b.Namespace, settings.RestrictBindings) {
		why = fmt.Sprintf("takes no bindings from the namespace %s: its annotation %s must name that", b.Namespace, services.AllowedNamespacesAnnotation)
	}
	if why == "" {
		return ""
	}
	return fmt.Sprintf("the ServiceInstance %s %s", b.InstanceKey(), why)
}

func (s *subject) blocked() error {
	if bound := s.pass.Journal.Applied.InstanceID; s.inst == nil && bound != "" {
		return lifecycle.Blocked(fmt.Sprintf("there is no ServiceInstance %s with the id %s, which this binding is for", s.binding.InstanceKey(), bound))
	}
	if why := Obstacle(s.binding, s.inst, s.pass.Access.Settings); why != "" {
		return lifecycle.Blocked(why)
	}
	return nil
}

func (s *subject) MayCreate(ctx context.Context) error {
	if err := s.blocked(); err != nil && !s.isAwaited(ctx) {
		return err
	}
	_, err := s.readSecret(ctx)
	return err
}

// isAwaited is true if the instance is being deleted, and waits for a binding of this name that was let go. Only by adopting it can that be deleted.
func (s *subject) isAwaited(ctx context.Context) bool {
	if s.inst == nil || s.inst.DeletionTimestamp == nil {
		return false
	}
	receipt, _ := lifecycle.FindReceipt(ctx, s.pass.Hub, s.binding, s.inst.Spec.Broker) // the binding then stays blocked
	return receipt != nil && receipt.Journal.Applied.InstanceID == s.inst.Status.InstanceID
}

func (s *subject) Draft(ctx context.Context, _ services.OperationType) (lifecycle.Draft, error) {
	if s.binding.IsRetired() {
		return lifecycle.Draft{}, lifecycle.Final(errors.New("the credentials that this binding was to keep after a rotation are not on the server, and it makes no new ones"))
	}
	// An instance that is deleted waits only for the bindings that have their finalizer, as this one does by now.
	if err := s.readInstance(ctx); err != nil {
		return lifecycle.Draft{}, err
	}
	if err := s.blocked(); err != nil {
		return lifecycle.Draft{}, err
	}
	return Draft(ctx, s.pass.Server(), s.binding, s.inst)
}

// Draft works out a bind.
func Draft(ctx context.Context, server provider.Provider, b *services.ServiceBinding, inst *services.ServiceInstance) (lifecycle.Draft, error) {
	if err := formatOf(b).Check(); err != nil {
		return lifecycle.Draft{}, lifecycle.Final(err)
	}
	plan, err := instance.AppliedPlan(ctx, server, inst)
	if err != nil {
		return lifecycle.Draft{}, err
	}
	if !plan.Bindable {
		return lifecycle.Draft{}, fmt.Errorf("the plan %q of the offering %q takes no bindings", plan.Name, plan.Offering)
	}
	draft := lifecycle.Draft{Schema: plan.Schemas.Bind, Terms: services.Terms{
		Name: b.ExternalName(), InstanceID: inst.Status.InstanceID, OfferingID: plan.OfferingID, PlanID: plan.ID,
	}}
	if j := b.Status.Journal; j != nil && j.Rotation != nil && plan.Rotatable {
		draft.Predecessor = j.Rotation.Predecessor
	}
	return draft, nil
}

func (s *subject) Tend(ctx context.Context) error {
	switch {
	case s.inst == nil:
		return s.blocked()
	case isMissing(s.inst):
		return &lifecycle.Rest{Reason: services.ReasonNotFound, Message: Obstacle(s.binding, s.inst, access.Settings{})}
	}
	// A broker is told the plan that the instance has now.
	if j := s.inst.Status.Journal; j != nil && j.Applied.PlanID != "" {
		s.pass.Journal.Applied.PlanID = j.Applied.PlanID
	}
	lost, err := s.deliver(ctx)
	if err != nil {
		return err
	}
	if !lost {
		s.endRotation()
	}
	if err := s.blocked(); err != nil {
		return err
	}
	return s.rotate(ctx, lost)
}
