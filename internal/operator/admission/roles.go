package admission

import (
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	services "github.com/davit-io/davit/api/services/v1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// The ClusterRoles that davit installs. It binds none of them.
const (
	// ViewerRole reads davit's objects, and no Secret.
	ViewerRole = "davit-viewer"
	// TenantRole, bound in a namespace, writes davit's objects there and runs them as that namespace's accounts.
	TenantRole = "davit-tenant"
	// AdministratorRole, bound at cluster scope, has the operator's own rights through the objects that it writes.
	AdministratorRole = "davit-administrator"
)

func newRoles() map[string][]rbacv1.PolicyRule {
	read := []string{"get", "list", "watch"}
	write := append(slices.Clone(read), "create", "update", "patch", "delete")
	allow := func(apiGroup string, verbs []string, resources ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{APIGroups: []string{apiGroup}, Resources: resources, Verbs: verbs}
	}
	forTenants := slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), func(resource string) bool {
		return !kinds[resource].passive && kinds[resource].account == ""
	})
	inputs, accounts := allow("", write, "configmaps", "secrets"), allow("", []string{"impersonate"}, "serviceaccounts")
	rotations := upgrademgr.GroupVersion.Group
	backing := func(verbs []string) rbacv1.PolicyRule {
		return allow(services.GroupVersion.Group, verbs, services.InstanceResource, services.BindingResource)
	}
	return map[string][]rbacv1.PolicyRule{
		ViewerRole:        {allow(group, read, "*"), allow(rotations, read, upgrademgr.Resource), backing(read)},
		TenantRole:        {allow(group, write, forTenants...), backing(write), inputs, accounts},
		AdministratorRole: {allow(group, append(slices.Clone(write), Verb), "*"), allow(rotations, write, upgrademgr.Resource, upgrademgr.Resource+"/status"), backing(write), inputs, accounts},
	}
}
