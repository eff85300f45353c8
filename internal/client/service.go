package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/kube"
)

// StateDeleting is the state of a broker, a service or a binding that is on its way out.
const StateDeleting State = "Deleting"

const howToEnableServices = "start the operator with `davit serve --enable services`, or try it with `davit sandbox up --enable services`"

var errNoServices = errors.New("this cluster serves no backing services: " + howToEnableServices)

// A ServiceSummary is how a ServiceInstance or a ServiceBinding stands.
type ServiceSummary struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// State is Pending, Progressing, Waiting, Ready, Failed or Deleting.
	State   State  `json:"state"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Usable stays true while an update runs, and after it has failed.
	Usable  bool      `json:"usable"`
	ID      string    `json:"id,omitempty"`
	Created time.Time `json:"created,omitzero"`

	// These are an instance's. Without a broker, it is in Service Manager.
	Offering     string `json:"offering,omitempty"`
	Plan         string `json:"plan,omitempty"`
	Broker       string `json:"broker,omitempty"`
	DashboardURL string `json:"dashboardURL,omitempty"`

	// These are a binding's. Instance is written namespace/name.
	Instance string `json:"instance,omitempty"`
	Secret   string `json:"secret,omitempty"`
	Retired  bool   `json:"retired,omitempty"`
}

// Title names the object in a sentence.
func (s ServiceSummary) Title() string { return s.Kind + " " + s.Namespace + "/" + s.Name }

// SummarizeService reads nothing but the object.
func SummarizeService(object services.Object) ServiceSummary {
	status := object.Progress()
	s := ServiceSummary{
		Kind: serviceKind(object), Name: object.GetName(), Namespace: object.GetNamespace(), State: StatePending,
		Usable: status.IsReady(), ID: *object.RemoteID(), Created: object.GetCreationTimestamp().Time,
	}
	switch o := object.(type) {
	case *services.ServiceInstance:
		s.Offering, s.Plan, s.Broker, s.DashboardURL = o.Spec.ServiceOfferingName, o.Spec.ServicePlanName, o.Spec.Broker, o.Status.DashboardURL
	case *services.ServiceBinding:
		s.Instance, s.Secret, s.Retired = o.InstanceKey().String(), o.SecretName(), o.IsRetired()
	}
	// A resource that is missing on its server has no other condition than Ready.
	last := cmp.Or(status.Condition(services.ConditionSucceeded), status.Condition(services.ConditionReady))
	switch {
	case services.Settled(object):
		s.State = StateReady
		return s
	case last.ObservedGeneration < object.GetGeneration() && journalOf(object).Call == nil:
		last = metav1.Condition{}
	case last.Reason == services.ReasonBlocked:
		s.State = StateWaiting
	case strings.HasSuffix(last.Reason, services.ReasonFailed), last.Reason == services.ReasonNotFound, status.Condition(v1alpha1.ConditionStalled).Status == metav1.ConditionTrue:
		s.State = StateFailed
	default:
		s.State = StateProgressing
	}
	if object.GetDeletionTimestamp() != nil && (s.State == StatePending || s.State == StateProgressing) {
		s.State = StateDeleting
	}
	s.Reason, s.Message = last.Reason, last.Message
	return s
}

func journalOf(object services.Object) *services.Journal {
	return cmp.Or(object.Progress().Journal, &services.Journal{})
}

// failedSteps lists the failures of the present spec. One that counts none was an earlier spec's.
func failedSteps(object services.Object) (failed []services.Retry) {
	retries := journalOf(object).Retries
	for _, step := range slices.Sorted(maps.Keys(retries)) {
		if retry := retries[step]; retry.Generation == object.GetGeneration() && retry.Failures > 0 {
			failed = append(failed, retry)
		}
	}
	return failed
}

func serviceKind(object services.Object) string {
	if _, isBinding := object.(*services.ServiceBinding); isBinding {
		return services.BindingKind
	}
	return services.InstanceKind
}

func serviceTitle(object services.Object) string {
	return serviceKind(object) + " " + ctrlclient.ObjectKeyFromObject(object).String()
}

// ServerName names the server of a broker's name, which is empty for Service Manager.
func ServerName(broker string) string {
	if broker == "" {
		return "Service Manager"
	}
	return "broker " + broker
}

// serviceError words the failure of a request to the hub. It is nil if err is.
func serviceError(doing string, err error) error {
	switch {
	case err == nil:
		return nil
	case kube.IsNotServed(err):
		return errNoServices
	case strings.Contains(err.Error(), "unknown field"):
		return errors.New("this cluster has the CRDs of SAP's operator, which lack davit's fields: " + howToEnableServices)
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "denied request: "):
		_, why, _ := strings.Cut(err.Error(), "denied request: ")
		return fmt.Errorf("%s: %s", doing, why)
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// checkServiceOperator fails unless an operator runs, and one has had the module.
func (c *Client) checkServiceOperator(ctx context.Context, namespace string) error {
	if err := c.hub.List(ctx, &services.ServiceInstanceList{}, ctrlclient.InNamespace(namespace), ctrlclient.Limit(1)); kube.IsNotServed(err) {
		return errNoServices
	}
	return c.CheckOperator(ctx)
}

// ListServices reads the instances and then the bindings of a namespace, or of all if it is empty.
func (c *Client) ListServices(ctx context.Context, namespace string) ([]ServiceSummary, error) {
	if namespace != "" {
		if err := checkNamespace(namespace); err != nil {
			return nil, err
		}
	}
	var (
		instances services.ServiceInstanceList
		bindings  services.ServiceBindingList
	)
	for _, list := range []ctrlclient.ObjectList{&instances, &bindings} {
		if err := c.hub.List(ctx, list, ctrlclient.InNamespace(namespace)); err != nil {
			return nil, serviceError("listing the services", err)
		}
	}
	all := []ServiceSummary{}
	for i := range instances.Items {
		all = append(all, SummarizeService(&instances.Items[i]))
	}
	for i := range bindings.Items {
		all = append(all, SummarizeService(&bindings.Items[i]))
	}
	return all, nil
}

// findService is nil if there is no such object.
func (c *Client) findService(ctx context.Context, kind string, key Key) (services.Object, error) {
	if len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
		return nil, fmt.Errorf("%.80q is no valid name of a %s: use lower-case letters, digits, '-' and '.', with a letter or digit at each end", key.Name, kind)
	}
	if err := checkNamespace(key.Namespace); err != nil {
		return nil, err
	}
	var object services.Object = &services.ServiceInstance{}
	if kind == services.BindingKind {
		object = &services.ServiceBinding{}
	}
	switch err := c.hub.Get(ctx, key, object); {
	case apierrors.IsNotFound(err) && !kube.IsNotServed(err):
		return nil, nil
	case err != nil:
		return nil, serviceError(fmt.Sprintf("reading %s %s", kind, key), err)
	}
	return object, nil
}

// instanceOf is an instance itself, or that of a binding, which is nil if there is none.
func (c *Client) instanceOf(ctx context.Context, object services.Object) (inst *services.ServiceInstance, err error) {
	if b, isBinding := object.(*services.ServiceBinding); isBinding {
		object, err = c.findService(ctx, services.InstanceKind, b.InstanceKey())
	}
	inst, _ = object.(*services.ServiceInstance)
	return inst, err
}
