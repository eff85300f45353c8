// Package fleet connects to the clusters that releases are on, with the identity that each Instance is due.
package fleet

import (
	"context"
	"fmt"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// A Fleet holds the connections. It is safe for concurrent use.
type Fleet struct {
	Hub Target
}

// A Target is a connection to one cluster, as one identity.
type Target struct {
	Cluster *kube.Cluster
	// Watches are the cluster's one set, whatever the identity. They are nil outside the operator.
	Watches *kube.Watches
}

// Access says who asks for which place.
type Access struct {
	Place v1alpha1.Place
	// HubNamespace is the Instance's namespace.
	HubNamespace string
	// ServiceAccount may be empty.
	ServiceAccount string
}

// AccessOf is the access to an Instance's present release.
func AccessOf(inst *v1alpha1.Instance) Access {
	return Access{Place: inst.Place(), HubNamespace: inst.Namespace, ServiceAccount: inst.Spec.ServiceAccountName}
}

// An UnavailableError means that a Cluster cannot be used at present. The Instance is woken when that changes.
type UnavailableError struct {
	// Reason is fit for a condition.
	Reason  string
	Message string
	// Lasting means that someone must change the Cluster or the Instance.
	Lasting bool
}

func (e *UnavailableError) Error() string { return e.Message }

// Reach gives the connection for an access. It does not wait for a cluster that is known to be down.
func (f *Fleet) Reach(_ context.Context, access Access) (Target, error) {
	if access.Place.Cluster != "" || access.ServiceAccount != "" {
		return Target{}, &UnavailableError{Reason: "ClusterMissing", Message: fmt.Sprintf("there is no connection to %s", access.Place), Lasting: true}
	}
	return f.Hub, nil
}
