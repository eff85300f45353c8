package backing

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
)

// StateDeleting is the state of a broker, a service or a binding that is on its way out.
const StateDeleting client.State = "Deleting"

// A Summary is how a ServiceInstance or a ServiceBinding stands.
type Summary struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// State is Pending, Progressing, Waiting, Ready, Failed or Deleting.
	State   client.State `json:"state"`
	Reason  string       `json:"reason,omitempty"`
	Message string       `json:"message,omitempty"`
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
func (s Summary) Title() string { return s.Kind + " " + s.Namespace + "/" + s.Name }

// Summarize reads nothing but the object.
func Summarize(object services.Object) Summary {
	status := object.Progress()
	s := Summary{
		Kind: serviceKind(object), Name: object.GetName(), Namespace: object.GetNamespace(), State: client.StatePending,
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
		s.State = client.StateReady
		return s
	case last.ObservedGeneration < object.GetGeneration() && journalOf(object).Call == nil:
		last = metav1.Condition{}
	case last.Reason == services.ReasonBlocked:
		s.State = client.StateWaiting
	case strings.HasSuffix(last.Reason, services.ReasonFailed), last.Reason == services.ReasonNotFound, status.Condition(v1alpha1.ConditionStalled).Status == metav1.ConditionTrue:
		s.State = client.StateFailed
	default:
		s.State = client.StateProgressing
	}
	if object.GetDeletionTimestamp() != nil && (s.State == client.StatePending || s.State == client.StateProgressing) {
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
