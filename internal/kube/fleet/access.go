package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Access says who asks for which place.
type Access struct {
	Place v1alpha1.Place
	// ObjectNamespace, if set, has the objects in place of the release's own.
	ObjectNamespace string
	// HubNamespace is the Instance's namespace.
	HubNamespace string
	// ServiceAccount may be empty.
	ServiceAccount string
}

// AccessOf is the access to an Instance's present release.
func AccessOf(inst *v1alpha1.Instance) Access {
	return Access{Place: inst.Place(), ObjectNamespace: inst.Spec.RenderAs.Namespace, HubNamespace: inst.Namespace, ServiceAccount: inst.Spec.ServiceAccountName}
}

// IsName reports whether a Cluster can have a name.
func IsName(name string) bool { return len(validation.IsDNS1123Subdomain(name)) == 0 }

// An identity is whom requests impersonate. The zero value is nobody: the connection's own rights hold.
type identity struct {
	user   string
	groups []string
}

func (who identity) on(target Target) (_ Target, err error) {
	if who.user != "" {
		target.Cluster, err = target.Cluster.As(who.user, who.groups)
	}
	return target, err
}

// account names no groups, so the server adds those of a service account.
func (a Access) account() identity {
	if a.ServiceAccount == "" {
		return identity{}
	}
	return identity{user: "system:serviceaccount:" + a.HubNamespace + ":" + a.ServiceAccount}
}

// grantedBy gives the identity on a Cluster. A refusal tells nothing of what other namespaces are granted.
func (a Access) grantedBy(grants []v1alpha1.Grant) (identity, error) {
	if a.ServiceAccount == "" {
		return identity{}, nil
	}
	at := slices.IndexFunc(grants, func(g v1alpha1.Grant) bool { return slices.Contains(g.Namespaces, a.HubNamespace) })
	if at < 0 {
		return identity{}, denied("Cluster %s has no grant for namespace %s: an administrator can give one with `davit cluster add %[1]s --grant %[2]s`", a.Place.Cluster, a.HubNamespace)
	}
	grant := grants[at]
	targets := grant.TargetNamespaces
	if len(targets) == 0 {
		targets = []string{a.HubNamespace}
	}
	for _, namespace := range []string{a.Place.Namespace, a.Place.StorageNamespace, cmp.Or(a.ObjectNamespace, a.Place.Namespace)} {
		if !slices.Contains(targets, namespace) && !slices.Contains(targets, "*") {
			return identity{}, denied("Cluster %s lets namespace %s have releases in %s, not in %s", a.Place.Cluster, a.HubNamespace, strings.Join(targets, ", "), namespace)
		}
	}
	if grant.User != "" {
		return identity{grant.User, grant.Groups}, nil
	}
	who := a.account()
	if len(grant.Groups) > 0 {
		who.groups = slices.Concat(grant.Groups, []string{"system:serviceaccounts", "system:serviceaccounts:" + a.HubNamespace})
	}
	return who, nil
}

func denied(format string, args ...any) *UnavailableError {
	return &UnavailableError{Reason: v1alpha1.ReasonClusterDenied, Message: fmt.Sprintf(format, args...), Lasting: true}
}
