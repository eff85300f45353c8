//go:build long

package e2e

import (
	"strings"
	"testing"
)

// The account's rights go with the namespace, and the policy keeps a tenant from deleting an administrator's Instance.
func TestTenantsNamespaceCanBeDeleted(t *testing.T) {
	u := parallelTenant(t)
	u.deploy(configMap("settings", "1"), pod("farewell", on("pre-delete")))
	u.admin.neighbour("admins").deploy(configMap("theirs", "1"))
	u.admin.kill()
	u.admin.deleteNamespace()
	u.admin.Eventually("the account to lose its rights", func() bool {
		return !strings.Contains(u.Kubectl("get", "rolebindings", "-o", "name"), "rolebinding")
	})
	u.admin.start()
	u.admin.WaitGone(u.name)
	u.admin.WaitGone("admins")
}
