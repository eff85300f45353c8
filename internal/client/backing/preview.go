package backing

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/binding"
	serviceinstance "github.com/davit-io/davit/internal/service/instance"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/parameters"
	"github.com/davit-io/davit/internal/service/provider"
)

// These stand in a preview for ids that do not exist yet.
const (
	newID      = "NEW-ID"
	newUID     = "OBJECT-UID"
	instanceID = "INSTANCE-ID"
)

// An Action is what the operator would do about an object.
type Action string

// The actions of a Preview.
const (
	Create  Action = "create"
	Adopt   Action = "adopt"
	Update  Action = "update"
	Nothing Action = "none"
	Delete  Action = "delete"
	Keep    Action = "keep"
)

// A SchemaVerdict is how parameters fare against their plan's schema.
type SchemaVerdict string

// The verdicts. Unknown is for a schema that is broken, or that cannot be read from here.
const (
	SchemaFits     SchemaVerdict = "fits"
	SchemaViolated SchemaVerdict = "violated"
	SchemaAbsent   SchemaVerdict = "absent"
	SchemaUnknown  SchemaVerdict = "unknown"
)

// A Preview is what the operator would send for one object.
type Preview struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Action    Action `json:"action"`
	// Broker is empty for Service Manager.
	Broker string `json:"broker,omitempty"`
	// ID is that of a resource that exists.
	ID string `json:"id,omitempty"`
	// Request has a mask for each value from a Secret. It is nil if nothing would be sent.
	Request  *provider.Request `json:"request,omitempty"`
	Schema   SchemaVerdict     `json:"schema,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
}

func newServicePreview(object services.Object, action Action, broker string) *Preview {
	return &Preview{Kind: serviceKind(object), Name: object.GetName(), Namespace: object.GetNamespace(), Action: action, Broker: broker, ID: *object.RemoteID()}
}

// Preview works out what a change would send, and writes nothing. Parameters that violate the schema give a preview and an error.
func (c *Client) Preview(ctx context.Context, change Change) (*Preview, error) {
	edit, err := c.editService(ctx, change)
	if err != nil {
		return nil, err
	}
	return c.previewEdit(ctx, edit)
}

// previewEdit may fail with errUnchecked.
func (c *Client) previewEdit(ctx context.Context, edit serviceEdit) (*Preview, error) {
	finder, err := c.serviceFinder(ctx)
	if err != nil {
		return nil, err
	}
	inst, err := c.instanceOf(ctx, edit.next)
	if err != nil {
		return nil, uncheckedIfForbidden(err)
	}
	made := journalOf(edit.next).Made || edit.next.Progress().IsReady()
	b, isBinding := edit.next.(*services.ServiceBinding)
	if isBinding && !made {
		if err := c.checkBindable(ctx, b, inst, finder.Settings); err != nil {
			return nil, err
		}
	}
	preview := newServicePreview(edit.next, Nothing, cmp.Or(inst, &services.ServiceInstance{}).Spec.Broker)
	switch {
	case made && isBinding && edit.changed:
		// Only the hub knows which fields of a binding may still change.
		err := writeService(ctx, ctrlclient.NewDryRunClient(c.hub), serviceEdit{edit.current, b.DeepCopy(), true}, nil)
		if err != nil {
			return nil, serviceError("changing "+serviceTitle(b), err)
		}
		return preview, nil
	case made && (isBinding || !edit.changed && services.Settled(inst)):
		return preview, nil
	}
	server, err := c.serverOf(ctx, finder, inst)
	if err != nil {
		return nil, err
	}
	if finder.ClusterID == "" {
		preview.Warnings = append(preview.Warnings, "the operator's settings cannot be read, so the cluster's id is left empty")
	}
	op := services.Update
	if !made {
		op = services.Create
		if preview.ID, err = c.adoptable(ctx, server, edit.next, inst); err != nil {
			return nil, err
		} else if preview.ID != "" {
			preview.Action = Adopt
			return preview, nil
		}
	}
	return c.previewRequest(ctx, preview, server, edit, inst, op)
}

// checkBindable refuses a binding that would wait for what does not come by itself.
func (c *Client) checkBindable(ctx context.Context, b *services.ServiceBinding, inst *services.ServiceInstance, settings access.Settings) error {
	taken := &corev1.Secret{}
	exists := c.hub.Get(ctx, client.Key{Namespace: b.Namespace, Name: b.SecretName()}, taken) == nil
	released := taken.Annotations[services.ReleasedAnnotation] == b.Name
	// An instance that is being deleted may be waiting for just this binding.
	if err := bindingObstacle(b, inst, settings); err != nil && (!released || inst == nil || inst.DeletionTimestamp == nil) {
		return err
	}
	if b.UID == "" && exists && !released {
		return fmt.Errorf("the Secret %s/%s exists and is not this binding's: name another with --secret-name", b.Namespace, taken.Name)
	}
	return nil
}

// bindingObstacle is nil if an instance takes the binding, or will once it is provisioned. inst may be nil.
func bindingObstacle(b *services.ServiceBinding, inst *services.ServiceInstance, settings access.Settings) error {
	if inst != nil && !inst.Status.IsReady() && inst.DeletionTimestamp == nil {
		s := Summarize(inst)
		if failed := failedSteps(inst); s.State != client.StateFailed && len(failed) > 0 {
			s.State, s.Message = client.StateFailed, failed[0].Message
		}
		if s.State == client.StateFailed {
			return fmt.Errorf("the %s has failed: %s", s.Title(), s.Message)
		}
		inst = inst.DeepCopy()
		inst.Status.Ready = metav1.ConditionTrue
	}
	if why := binding.Obstacle(b, inst, settings); why != "" {
		return errors.New(why)
	}
	return nil
}

// adoptable is the id of the resource that a new object would take over, if there is one.
func (c *Client) adoptable(ctx context.Context, server *access.Access, object services.Object, inst *services.ServiceInstance) (string, error) {
	terms := services.Terms{Name: inst.ExternalName()}
	if b, isBinding := object.(*services.ServiceBinding); isBinding {
		terms = services.Terms{Name: b.ExternalName(), InstanceID: cmp.Or(inst.Status.InstanceID, instanceID)}
	}
	// Few users may read receipts.
	if receipt, _ := lifecycle.FindReceipt(ctx, c.hub, object, server.BrokerName()); receipt != nil && receipt.Journal.Applied.InstanceID == terms.InstanceID {
		if why := receipt.Misfit(object); why != "" {
			return "", errors.New(why)
		}
		return cmp.Or(receipt.ID, cmp.Or(receipt.Journal.Call, &services.Call{}).ID), nil
	}
	found, err := server.Find(ctx, lifecycle.RefOf(object, terms))
	if err != nil {
		return "", unchecked(parameters.Masker(server.Confidential).Error(err))
	}
	match, err := lifecycle.Match(found, terms.InstanceID)
	if match == nil || !match.Ready {
		return "", err
	}
	return match.ID, nil
}

func (c *Client) previewRequest(ctx context.Context, preview *Preview, server *access.Access, edit serviceEdit, inst *services.ServiceInstance, op services.OperationType) (*Preview, error) {
	object, j := edit.next, journalOf(edit.next)
	if err := server.Admit(object.GetNamespace(), op); err != nil {
		return nil, err
	}
	draft, err := draftService(ctx, server, object, inst, op)
	if err != nil {
		return nil, serverError(server, nil, err)
	}
	set, err := lifecycle.ReadParameters(ctx, c.hub, object)
	if err != nil {
		return nil, uncheckedIfForbidden(err)
	}
	change := lifecycle.ChangeOf(object, op, cmp.Or(preview.ID, newID), draft.Terms, j.Applied, set.Shown())
	change.Correlation = cmp.Or(change.Correlation, newUID)
	if op == services.Update {
		// Their digest takes the operator's key, so the specs are compared.
		was, wanted := edit.current.Order(), object.Order()
		same := services.Settled(edit.current) && equality.Semantic.DeepEqual(was.Parameters, wanted.Parameters) && equality.Semantic.DeepEqual(was.ParametersFrom, wanted.ParametersFrom)
		draft.Parameters = j.Applied.Parameters
		if same && !lifecycle.Differs(j.Applied, draft.Terms) {
			return preview, nil
		}
		draft.Name = j.Applied.Name
		change.OnlyName = same && !lifecycle.Differs(j.Applied, draft.Terms)
	}
	if preview.Request, err = server.Request(ctx, change); err != nil {
		return nil, serverError(server, set.Secrets(), err)
	} else if preview.Request == nil {
		return preview, nil
	}
	preview.Action = Action(op)
	return preview, preview.checkSchema(server, draft, set)
}

// draftService takes the instance of a binding as it will be, if it is still being provisioned.
func draftService(ctx context.Context, server *access.Access, object services.Object, inst *services.ServiceInstance, op services.OperationType) (lifecycle.Draft, error) {
	b, isBinding := object.(*services.ServiceBinding)
	if !isBinding {
		return serviceinstance.Draft(ctx, server, inst, op)
	}
	if !journalOf(inst).Made {
		provision, err := serviceinstance.Draft(ctx, server, inst, services.Create)
		if err != nil {
			return provision, err
		}
		inst = inst.DeepCopy()
		inst.Status.InstanceID, inst.Status.Journal = cmp.Or(inst.Status.InstanceID, instanceID), &services.Journal{Applied: provision.Terms}
	}
	return binding.Draft(ctx, server, b, inst)
}

func (p *Preview) checkSchema(server *access.Access, draft lifecycle.Draft, set parameters.Set) error {
	if draft.Schema == nil {
		if p.Schema = SchemaAbsent; server.Broker != nil && server.Broker.Status.Abridged {
			p.Schema = SchemaUnknown
		}
		return nil
	}
	switch err := set.Check(draft.Schema.Raw); {
	case err == nil:
		p.Schema = SchemaFits
	case errors.Is(err, parameters.ErrSchema):
		p.Schema, p.Warnings = SchemaUnknown, append(p.Warnings, err.Error())
	default:
		p.Schema = SchemaViolated
		return err
	}
	return nil
}
