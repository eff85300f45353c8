package lifecycle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/service/parameters"
	"github.com/davit-io/davit/internal/service/provider"
)

// A Draft is a create or an update, but for its parameters.
type Draft struct {
	services.Terms
	// Schema is the plan's for those. It may be nil.
	Schema *apiextensionsv1.JSON
}

// Check holds parameters against the schema. One that is itself broken refuses nothing.
func (d Draft) Check(set parameters.Set) error {
	if d.Schema == nil {
		return nil
	}
	if err := set.Check(d.Schema.Raw); !errors.Is(err, parameters.ErrSchema) {
		return Final(err)
	}
	return nil
}

// RefOf names an object's resource, but for its id.
func RefOf(object services.Object, terms services.Terms) provider.Ref {
	_, binding := object.(*services.ServiceBinding)
	return provider.Ref{
		Binding: binding, InstanceID: terms.InstanceID, OfferingID: terms.OfferingID, PlanID: terms.PlanID,
		Name: terms.Name, Object: object.GetName(), Namespace: object.GetNamespace(), User: object.Order().UserInfo, Correlation: string(object.GetUID()),
	}
}

// ChangeOf is what is sent for a create or an update. previous is what an update starts from.
func ChangeOf(object services.Object, op services.OperationType, id string, terms, previous services.Terms, values json.RawMessage) provider.Change {
	change := provider.Change{
		Type: op, Ref: RefOf(object, terms), Parameters: values, MaintenanceVersion: terms.MaintenanceVersion, Predecessor: terms.Predecessor, Previous: previous,
	}
	change.ID = id
	return change
}

// ReadParameters merges an object's parameters with those in its Secrets.
func ReadParameters(ctx context.Context, hub client.Reader, object services.Object) (parameters.Set, error) {
	var sources []parameters.Source
	secrets := map[string]*corev1.Secret{}
	for _, source := range object.Order().ParametersFrom {
		ref := source.SecretKeyRef
		if ref == nil {
			continue
		}
		if secrets[ref.Name] == nil {
			secret := &corev1.Secret{}
			switch err := hub.Get(ctx, client.ObjectKey{Namespace: object.GetNamespace(), Name: ref.Name}, secret); {
			case apierrors.IsNotFound(err):
				return parameters.Set{}, Final(fmt.Errorf("parametersFrom names the Secret %s, which does not exist", ref.Name))
			case err != nil:
				return parameters.Set{}, fmt.Errorf("reading the Secret %s of parametersFrom: %w", ref.Name, err)
			case secret.DeletionTimestamp != nil:
				return parameters.Set{}, Final(fmt.Errorf("parametersFrom names the Secret %s, which is being deleted", ref.Name))
			}
			secrets[ref.Name] = secret
		}
		text, found := secrets[ref.Name].Data[ref.Key]
		if !found {
			return parameters.Set{}, Final(fmt.Errorf("parametersFrom names the key %s, which the Secret %s does not have", ref.Key, ref.Name))
		}
		sources = append(sources, parameters.Source{Secret: ref.Name, Key: ref.Key, Text: text})
	}
	var inline []byte
	if given := object.Order().Parameters; given != nil {
		inline = given.Raw
	}
	set, err := parameters.Merge(sources, inline)
	return set, Final(err)
}

type parametersRead struct {
	parameters.Set
	// digest is empty if there are none.
	digest string
	err    error
}

func (r *parametersRead) problem() string {
	if r.err == nil {
		return ""
	}
	return r.err.Error()
}

func (p *Pass) readParameters(ctx context.Context) *parametersRead {
	if p.parameters == nil {
		read := &parametersRead{}
		if read.Set, read.err = ReadParameters(ctx, p.Hub, p.object); read.JSON() != nil {
			read.digest = p.Key.Digest(read.JSON())
		}
		p.parameters = read
	}
	return p.parameters
}

// draft completes the subject's.
func (p *Pass) draft(ctx context.Context, op services.OperationType) (Draft, error) {
	if err := p.access.Admit(p.object.GetNamespace(), op); err != nil {
		return Draft{}, err
	}
	read := p.readParameters(ctx)
	if read.err != nil {
		return Draft{}, read.err
	}
	draft, err := p.subject.Draft(ctx, op)
	draft.Spec, draft.Parameters = p.subject.Digest(), read.digest
	return draft, err
}

// Mask takes what is secret out of a server's words, and shortens them.
func (p *Pass) Mask(ctx context.Context, text string) string {
	if text == "" {
		return ""
	}
	secrets := append(p.readParameters(ctx).Secrets(), p.subject.Delivered(ctx)...)
	if p.access != nil {
		secrets = append(secrets, p.access.Confidential)
	}
	if p.isBinding() && p.Journal.Broker != "" && *p.id != "" {
		kept, _ := p.keptCredentials(ctx, *p.id) // there may be none yet
		secrets = append(secrets, kept)
	}
	if p.seen != nil {
		secrets = append(secrets, p.seen.Credentials)
	}
	return condition.Cut(parameters.Masker(secrets...).Text(text))
}
