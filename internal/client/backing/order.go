package backing

import (
	"cmp"
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
)

// An Order is an [InstanceOrder] or a [BindingOrder]. On an object that has been made, what it leaves empty stays as it is.
type Order interface {
	kind() string
	// laidOver returns a copy of the object, or a new one for nil. afresh keeps none of the fields that an order has.
	laidOver(current services.Object, afresh bool) services.Object
}

// Parameters are what both kinds send to the broker.
type Parameters struct {
	// Inline is a JSON object. It goes in the spec, for all to read.
	Inline json.RawMessage
	From   []services.ParametersSource
}

func (p Parameters) layOver(order *services.Order, afresh bool) {
	if afresh {
		order.Parameters, order.ParametersFrom = nil, nil
	}
	if p.From != nil {
		order.ParametersFrom = p.From
	}
	if p.Inline != nil && (order.Parameters == nil || !sameJSON(order.Parameters.Raw, p.Inline)) {
		order.Parameters = &runtime.RawExtension{Raw: p.Inline}
	}
}

// sameJSON reports whether the API server would store two documents alike.
func sameJSON(a, b []byte) bool {
	stored := func(text []byte) string {
		var value any
		if utiljson.Unmarshal(text, &value) == nil {
			text, _ = json.Marshal(value) // it was decoded from JSON
		}
		return string(text)
	}
	return stored(a) == stored(b)
}

// An InstanceOrder asks for a ServiceInstance.
type InstanceOrder struct {
	Offering, Plan, PlanID, DataCenter string
	// Broker is empty for Service Manager, whose Secret in the management namespace Credentials may name.
	Broker, Credentials string
	ExternalName        string
	Parameters          Parameters
	WatchParameters     *bool
}

func (*InstanceOrder) kind() string { return services.InstanceKind }

func (o *InstanceOrder) laidOver(current services.Object, afresh bool) services.Object {
	inst, _ := current.(*services.ServiceInstance)
	inst = cmp.Or(inst.DeepCopy(), &services.ServiceInstance{})
	spec, was := &inst.Spec, inst.Spec
	if afresh {
		was = services.ServiceInstanceSpec{}
	} else if was.ServicePlanName != o.Plan {
		was.ServicePlanID = ""
	}
	spec.ServiceOfferingName, spec.ServicePlanName = o.Offering, o.Plan
	spec.ServicePlanID, spec.DataCenter = cmp.Or(o.PlanID, was.ServicePlanID), cmp.Or(o.DataCenter, was.DataCenter)
	spec.Broker, spec.BTPAccessCredentialsSecret = cmp.Or(o.Broker, was.Broker), cmp.Or(o.Credentials, was.BTPAccessCredentialsSecret)
	spec.ExternalName, spec.WatchParametersFromChanges = cmp.Or(o.ExternalName, was.ExternalName), cmp.Or(o.WatchParameters, was.WatchParametersFromChanges)
	o.Parameters.layOver(&spec.Order, afresh)
	return inst
}

// A BindingOrder asks for a ServiceBinding.
type BindingOrder struct {
	// Instance has no namespace if it is in the binding's.
	Instance                                             client.Key
	ExternalName                                         string
	SecretName, SecretKey, SecretRootKey, SecretTemplate string
	Parameters                                           Parameters
	// RotateEvery is zero for never, and RotatedTTL is how long the credentials that a rotation replaces stay valid.
	RotateEvery, RotatedTTL *metav1.Duration
}

func (*BindingOrder) kind() string { return services.BindingKind }

func (o *BindingOrder) laidOver(current services.Object, afresh bool) services.Object {
	b, _ := current.(*services.ServiceBinding)
	b = cmp.Or(b.DeepCopy(), &services.ServiceBinding{})
	spec, was := &b.Spec, b.Spec
	if afresh {
		was = services.ServiceBindingSpec{}
	}
	if b.InstanceKey() != (client.Key{Namespace: cmp.Or(o.Instance.Namespace, b.Namespace), Name: o.Instance.Name}) {
		spec.ServiceInstanceName, spec.ServiceInstanceNamespace = o.Instance.Name, o.Instance.Namespace
	}
	spec.ExternalName, spec.SecretName = cmp.Or(o.ExternalName, was.ExternalName), cmp.Or(o.SecretName, was.SecretName)
	spec.SecretKey, spec.SecretRootKey = cmp.Or(o.SecretKey, was.SecretKey), cmp.Or(o.SecretRootKey, was.SecretRootKey)
	spec.SecretTemplate, spec.CredentialsRotationPolicy = cmp.Or(o.SecretTemplate, was.SecretTemplate), o.rotation(was.CredentialsRotationPolicy)
	o.Parameters.layOver(&spec.Order, afresh)
	return b
}

func (o *BindingOrder) rotation(was *services.RotationPolicy) *services.RotationPolicy {
	if o.RotateEvery == nil && o.RotatedTTL == nil {
		return was
	}
	policy := cmp.Or(was, &services.RotationPolicy{})
	// The same duration in other words is no change.
	set := func(text *string, now, wanted time.Duration) {
		if *text == "" || now != wanted {
			*text = wanted.String()
		}
	}
	if every := o.RotateEvery; every != nil {
		if policy.Enabled = every.Duration > 0; policy.Enabled {
			set(&policy.RotationFrequency, policy.Frequency(), every.Duration)
		}
	}
	if o.RotatedTTL != nil {
		set(&policy.RotatedBindingTTL, policy.TTL(), o.RotatedTTL.Duration)
	}
	return policy
}
