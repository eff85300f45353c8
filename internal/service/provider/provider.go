// Package provider is what Service Manager and a broker have in common, as the lifecycle of a service sees them.
package provider

import (
	"context"
	"encoding/json"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
)

// A Provider is one server, seen with one set of credentials. It is safe for concurrent use.
type Provider interface {
	// Direct is true of a broker: the caller chooses each id, nothing can be searched for, and credentials may be given out only once.
	Direct() bool
	// PausedUntil is when the server's rate limit lets requests be sent again.
	PausedUntil() time.Time

	// Catalog lists every plan.
	Catalog(context.Context) ([]Plan, error)
	// Plan finds one. Its error may be a PlanError.
	Plan(context.Context, Choice) (*Plan, error)

	// Find lists the resources that were made for an object under a name.
	Find(context.Context, Ref) ([]Resource, error)
	// Read may fail with ErrGone or ErrUnsupported.
	Read(context.Context, Ref) (*Resource, error)
	// Poll fails with ErrGone if the server does not know the operation.
	Poll(context.Context, Ref, Operation) (*Operation, error)

	// Request is what Send would send. It is nil if the change needs none, and fails if the plan does not allow the change.
	Request(context.Context, Change) (*Request, error)
	// Send makes a change. A delete of what is not there fails with ErrGone.
	Send(context.Context, Change) (*Resource, error)
	// Share may fail with ErrUnsupported.
	Share(ctx context.Context, ref Ref, shared bool) error
	// Rename gives a binding the names in ref, so that Find finds it by those. It may be repeated.
	Rename(context.Context, Ref) error
}

// A Plan is a plan of a catalog.
type Plan = v1alpha1.ServicePlan

// A Ref names an instance or a binding, and says for whom it is asked about.
type Ref struct {
	Binding bool
	ID      string
	// InstanceID is a binding's instance.
	InstanceID, OfferingID, PlanID string
	// Name is the remote name, and Object that of the Kubernetes object.
	Name, Object, Namespace string

	User        *authenticationv1.UserInfo
	Correlation string
}

// A Change is a create, an update or a delete. Its Ref has the name and the plan that are wanted.
type Change struct {
	Type services.OperationType
	Ref
	Parameters         json.RawMessage
	MaintenanceVersion string
	// Predecessor is the binding that a new one succeeds.
	Predecessor string
	// Previous is what an update starts from.
	Previous services.Terms
	// OnlyName is true of an update that changes nothing else.
	OnlyName bool
	// Doubtful means that an earlier update may have made Previous untrue.
	Doubtful bool
}

// A Resource is an instance or a binding. What the server does not tell is empty.
type Resource struct {
	ID, Name, InstanceID, PlanID string
	Subaccount, DashboardURL     string
	Ready, Shared                bool
	Credentials                  json.RawMessage
	// Spent means that an answer was lost on the way, which may have had the credentials.
	Spent bool
	// Renew is when a binding should be replaced.
	Renew time.Time
	// Last is its last operation.
	Last Operation
}

// An Operation is work that a server does in the background.
type Operation struct {
	Type  services.OperationType
	State State
	// Path is where it is polled, and ID the server's name for it.
	Path, ID    string
	Description string
	// Next is when the server wants to be asked again.
	Next time.Time
	Consequences
}

// Consequences are what a broker adds to a failure.
type Consequences struct {
	// Unusable means that the instance should get no new bindings, and Final that the update must not be repeated.
	Unusable, Final bool
}

// A State is how an Operation stands.
type State string

// The states of an Operation.
const (
	Running   State = "in progress"
	Succeeded State = "succeeded"
	Failed    State = "failed"
)

// Present is nil for JSON that is absent or null.
func Present(value json.RawMessage) json.RawMessage {
	if len(value) == 0 || string(value) == "null" {
		return nil
	}
	return value
}
