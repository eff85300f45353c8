package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
	"github.com/davit-io/davit/test/soak/observer"
)

// A serviceUser has a ServiceInstance with a ServiceBinding.
type serviceUser struct {
	actor
	market *marketplace

	instance *services.ServiceInstance
	binding  *services.ServiceBinding
	// instanceID and bindingID are the ones that have been ready.
	instanceID, bindingID string
}

func (u *serviceUser) live(ctx context.Context, goOn func() bool) error {
	return u.life(ctx, goOn, step{"provision and binding", u.provision}, func() []step {
		return []step{{"update of a service", u.update}, {"rotation of a binding", u.rotate}}
	}, step{"deprovision", u.deprovision})
}

func (u *serviceUser) newParameters() *runtime.RawExtension {
	u.tokens++
	return &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"storageGB":%d}`, 1+u.tokens%50)}
}

func (u *serviceUser) provision(ctx context.Context) error {
	u.instance = &services.ServiceInstance{ObjectMeta: u.meta(), Spec: services.ServiceInstanceSpec{ServiceOfferingName: "postgres", ServicePlanName: "small", Broker: u.market.BrokerName}}
	u.binding = &services.ServiceBinding{ObjectMeta: u.meta(), Spec: services.ServiceBindingSpec{ServiceInstanceName: u.name}}
	u.instance.Spec.Parameters, u.instanceID, u.bindingID = u.newParameters(), "", ""
	// With no delay, the server answers with the result, and otherwise with an operation to poll.
	u.market.Server.SetDelay(pick(u.dice, []time.Duration{0, 300 * time.Millisecond}))
	u.market.allow()
	u.market.allow()
	err := yaml.UnmarshalStrict([]byte("credentialsRotationPolicy: {enabled: true, rotatedBindingTTL: 0s}"), &u.binding.Spec)
	if err = errors.Join(err, u.create(ctx, u.instance), u.create(ctx, u.binding)); err != nil {
		return err
	}
	return u.settle(ctx, "")
}

func (u *serviceUser) update(ctx context.Context) error {
	parameters := u.newParameters()
	if err := u.hub.patch(ctx, u.instance, func() { u.instance.Spec.Parameters = parameters }); err != nil {
		return err
	}
	return u.settle(ctx, "")
}

// rotate is the one write that cannot be repeated, since the operator takes the annotation off.
func (u *serviceUser) rotate(ctx context.Context) error {
	token := u.newToken()
	u.market.allow()
	err := u.hub.patch(ctx, u.binding, func() {
		if u.binding.Annotations["soak.davit.io/rotation"] != token {
			metav1.SetMetaDataAnnotation(&u.binding.ObjectMeta, "soak.davit.io/rotation", token)
			metav1.SetMetaDataAnnotation(&u.binding.ObjectMeta, services.ForceRotateAnnotation, "true")
		}
	})
	if err != nil {
		return err
	}
	return u.settle(ctx, u.bindingID)
}

// settle waits for one instance and one binding that is not the retired one, with its password in the Secret.
func (u *serviceUser) settle(ctx context.Context, retired string) error {
	// The operator's work takes less than that of the other users.
	defer pause(ctx, u.dice, 10*poll)
	return await(ctx, "the service", func() error {
		instance, err := current(&u.actor, u.instance)
		binding, bindingErr := current(&u.actor, u.binding)
		if err := errors.Join(err, bindingErr); err != nil {
			return err
		}
		secret, instances, bindings := observer.Find[*corev1.Secret](u.hub.seen, home, u.name), u.market.instances(), u.market.Server.Bindings()
		if !services.Settled(instance) || !services.Settled(binding) || binding.Status.Journal.Rotation != nil || secret == nil || len(instances) != 1 || len(bindings) != 1 || bindings[0].ID == retired {
			return fmt.Errorf("the instance says %q, and the binding %q: %w", servicetest.Says(instance), servicetest.Says(binding), u.market.holds(1, 1))
		}
		if u.instanceID != "" && instances[0].ID != u.instanceID {
			return finalf("the service has been replaced by another")
		}
		var credentials struct{ Password string }
		u.instanceID, u.bindingID = instances[0].ID, bindings[0].ID
		return errors.Join(json.Unmarshal(bindings[0].Credentials, &credentials),
			expect("the parameters", string(instances[0].Parameters), string(u.instance.Spec.Parameters.Raw)),
			expect("whether the Secret has the password", string(secret.Data["password"]) == credentials.Password, true))
	})
}

func (u *serviceUser) deprovision(ctx context.Context) error {
	if err := u.remove(ctx, u.instance, u.binding); err != nil {
		return err
	}
	defer u.market.close()
	return await(ctx, "the service to go", func() error {
		return errors.Join(u.market.holds(0, 0), expect("whether its Secret is gone", observer.Find[*corev1.Secret](u.hub.seen, home, u.name) == nil, true))
	})
}
