package backing

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/depend"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/manager"
	"github.com/davit-io/davit/internal/service/osb"
	"github.com/davit-io/davit/internal/service/provider"
)

// serviceKindWords go before a name that an instance and a binding share.
var serviceKindWords = map[string]string{services.InstanceKind: "instance", services.BindingKind: "binding"}

// A Removal deletes a ServiceInstance or a ServiceBinding.
type Removal struct {
	// Key has a name that may begin with instance/ or binding/.
	Key client.Key
	// Keep leaves the resources on their server.
	Keep bool
	// WithBindings deletes an instance's bindings too. Without it, they are a reason to refuse.
	WithBindings bool
}

// A Deletion is a removal that has been checked.
type Deletion struct {
	client *Client
	keep   bool
	// objects has an instance after its bindings.
	objects []services.Object
	// Warnings are about what stops nothing.
	Warnings []string
}

func isKept(object services.Object) bool {
	return object.Order().DeletionPolicy == services.DeletionOrphan
}

// PlanDeletion finds what is to go, and refuses what the operator would hold back. Its error may be ErrNotFound.
func (c *Client) PlanDeletion(ctx context.Context, removal Removal) (*Deletion, error) {
	target, err := c.removalTarget(ctx, removal)
	if err != nil {
		return nil, err
	}
	d := &Deletion{client: c, keep: removal.Keep}
	if inst, isInstance := target.(*services.ServiceInstance); isInstance {
		if inst.PreventsDeletion() && inst.DeletionTimestamp == nil {
			return nil, fmt.Errorf("the annotation %s protects the %s: remove it first", services.PreventDeletionAnnotation, serviceTitle(inst))
		}
		if d.objects, err = c.bindingsOf(ctx, inst, removal.WithBindings); err != nil {
			return nil, err
		}
	}
	d.objects = append(d.objects, target)
	for _, object := range d.objects {
		// The operator looks for itself, so a user who may not list them is only told later.
		neighbours, _ := c.core.List(ctx, object.GetNamespace(), "")
		switch hold := depend.ServiceHold(v1alpha1.Dependency{Kind: serviceKind(object), Name: object.GetName()}, neighbours); {
		case hold == nil || !hold.Lasting:
		case d.keep || isKept(object):
			d.Warnings = append(d.Warnings, serviceTitle(object)+": "+hold.Message)
		default:
			return nil, fmt.Errorf("the %s is not deleted, as %s", serviceTitle(object), hold.Message)
		}
	}
	return d, nil
}

func (c *Client) removalTarget(ctx context.Context, removal Removal) (services.Object, error) {
	key, kinds := removal.Key, []string{services.InstanceKind, services.BindingKind}
	if word, name, found := strings.Cut(key.Name, "/"); found {
		key.Name = name
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return word != serviceKindWords[kind] && !strings.EqualFold(word, kind) })
		if len(kinds) == 0 {
			return nil, fmt.Errorf("%.80q is neither NAME, instance/NAME nor binding/NAME: give a namespace with -n", removal.Key.Name)
		}
	}
	var found []services.Object
	for _, kind := range kinds {
		if object, err := c.findService(ctx, kind, key); err != nil {
			return nil, err
		} else if object != nil {
			found = append(found, object)
		}
	}
	switch {
	case len(found) == 0:
		return nil, fmt.Errorf("the %s %s %w: see `davit service list -A`", strings.Join(kinds, " or "), key, client.ErrNotFound)
	case len(found) > 1 && (!removal.WithBindings || found[1].(*services.ServiceBinding).InstanceKey() != key):
		return nil, fmt.Errorf("both an instance and a binding are named %s: say instance/%[1]s or binding/%[1]s", key.Name)
	}
	return found[0], nil
}

// bindingsOf lists the bindings that go with an instance. Unless all may, it fails for those that are not going already.
func (c *Client) bindingsOf(ctx context.Context, inst *services.ServiceInstance, all bool) (bindings []services.Object, err error) {
	var list services.ServiceBindingList
	if err = c.hub.List(ctx, &list); apierrors.IsForbidden(err) {
		err = c.hub.List(ctx, &list, ctrlclient.InNamespace(inst.Namespace))
	}
	if err != nil {
		return nil, serviceError("looking for the bindings of "+serviceTitle(inst), err)
	}
	var staying []string
	for i := range list.Items {
		if b := &list.Items[i]; b.InstanceKey() == ctrlclient.ObjectKeyFromObject(inst) {
			if bindings = append(bindings, b); b.DeletionTimestamp == nil {
				staying = append(staying, b.Namespace+"/"+b.Name)
			}
		}
	}
	if len(staying) > 0 && !all {
		return nil, fmt.Errorf("the %s has bindings: %s.\nDelete those first, or add --with-bindings", serviceTitle(inst), someOf(staying))
	}
	return bindings, nil
}

// Preview says what would be sent for each object. It asks no server.
func (d *Deletion) Preview(ctx context.Context) (previews []*Preview, err error) {
	for _, object := range d.objects {
		j := journalOf(object)
		preview := newServicePreview(object, Delete, j.Broker)
		if preview.ID == "" && j.Call != nil {
			preview.ID = j.Call.ID
		}
		var server provider.Provider = osb.Offline(j.Broker, "", nil)
		if j.Broker == "" {
			server = manager.New(manager.Config{})
		}
		switch {
		case preview.ID == "":
		case d.keep || isKept(object):
			preview.Action = Keep
		default:
			if preview.Request, err = server.Request(ctx, lifecycle.ChangeOf(object, services.Delete, preview.ID, j.Applied, services.Terms{}, nil)); err != nil {
				return nil, err
			}
		}
		previews = append(previews, preview)
	}
	return previews, nil
}

// Submit deletes the objects, and returns them for [Client.Follow]. The operator keeps their order.
func (d *Deletion) Submit(ctx context.Context) ([]services.Object, error) {
	hub := d.client.hub
	if err := d.client.checkServiceOperator(ctx, d.objects[0].GetNamespace()); err != nil {
		return nil, err
	}
	// One refusal must leave all of them as they are.
	for _, object := range d.objects {
		if object.GetDeletionTimestamp() == nil {
			if err := hub.Delete(ctx, object, ctrlclient.DryRunAll); ctrlclient.IgnoreNotFound(err) != nil {
				return nil, serviceError("deleting "+serviceTitle(object), err)
			}
		}
	}
	// All are marked before any goes, as a binding takes its retired ones with it.
	for _, object := range d.objects {
		if err := d.mark(ctx, object); ctrlclient.IgnoreNotFound(err) != nil {
			return nil, serviceError("changing "+serviceTitle(object), err)
		}
	}
	for _, object := range d.objects {
		if object.GetDeletionTimestamp() != nil {
			continue
		}
		if err := hub.Delete(ctx, object, ctrlclient.Preconditions{UID: new(object.GetUID())}); ctrlclient.IgnoreNotFound(err) != nil {
			return nil, serviceError("deleting "+serviceTitle(object), err)
		}
		// As on the hub, where what the status has said so far is now about an older generation.
		object.SetDeletionTimestamp(new(metav1.Now()))
		object.SetGeneration(object.GetGeneration() + 1)
	}
	return d.objects, nil
}

// mark sets the deletion policy, or ends the wait of a deletion that has failed.
func (d *Deletion) mark(ctx context.Context, object services.Object) error {
	before := object.DeepCopyObject().(services.Object)
	switch {
	case d.keep:
		object.Order().DeletionPolicy = services.DeletionOrphan
	case object.GetDeletionTimestamp() != nil:
		askForRetry(object)
	default:
		return nil
	}
	return d.client.hub.Patch(ctx, object, ctrlclient.MergeFrom(before), ctrlclient.FieldValidation(metav1.FieldValidationStrict))
}
