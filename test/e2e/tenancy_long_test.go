//go:build long

package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/operator/admission"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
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

// This tenant has only the roles that docs/security.md tells an administrator to bind.
func TestTenantWorksWithTheShippedRoles(t *testing.T) {
	admin := parallelScene(t)
	admin.account(deployer).Bind(admin.Namespace, "edit")
	admin.account("alice").Bind(admin.Namespace, admission.TenantRole).Bind(admin.Namespace, "view")
	admin.account("victor").Bind(admin.Namespace, admission.ViewerRole)
	u, viewer := admin.asTenant("alice"), admin.asTenant("victor")
	admin.awaitLease()
	chart := chartOf(deployment("web", "one"), configMap("settings", `{{ .Values.colour }} {{ lookup "v1" "Secret" .Release.Namespace "login" | empty }}`),
		job("migrate", on("pre-upgrade")), pod("smoke", on("test"))).Write(t)
	u.Create(&corev1.Secret{ObjectMeta: u.meta("login")})

	u.davit("install", u.name, chart, "--service-account", deployer, "--set", "colour=red", "--drift", "correct")
	u.hasValue("settings", "red false")
	u.mentions("the preview", u.davit("diff", u.name, "--set", "colour=blue"), "blue false")
	u.davit("upgrade", u.name, "--set", "colour=blue")
	u.davit("config", "set", u.name, "paint", "--set", "colour=green")
	u.hasValue("settings", "green false")
	u.davit("config", "delete", u.name, "paint")
	u.davit("test", u.name)
	u.davit("logs", u.name)
	u.davit("rollback", u.name, "1")
	u.edit("ConfigMap/settings", "data: {value: drifted}")
	u.Eventually("the drift to be corrected", func() bool { return u.field("ConfigMap/settings", ".data.value") == "red false" })

	u.mentions("the viewer's list", viewer.davit("list"), "Ready")
	u.mentions("the viewer's status", viewer.davit("status", u.name), "Ready")
	u.mentions("the viewer's uninstall", viewer.try("uninstall", u.name).Stderr, "forbidden")

	nowhere := u.try("rollout", "apply", "fleet", chart, "--all-clusters", "--service-account", deployer)
	u.mentions("a Rollout without a grant", nowhere.Stderr, "Error: no Cluster that has a grant", "The Rollout stays")

	u.davit("disown", u.name)
	u.davit("adopt", u.name, "--service-account", deployer)
	u.davit("uninstall", u.name)
	u.lacks("Deployment/web", "ConfigMap/settings")
}

func TestTenantCannotHoldUpAnothersAdoption(t *testing.T) {
	u := parallelTenant(t)
	other := sceneIn(t, u.admin.NewEnv(t))
	other.helm("install", configMap("settings", "1"))
	u.Submit(u.name, spec{Adopt: true, TargetNamespace: other.Namespace, ServiceAccountName: deployer})
	u.isForbidden("secrets")
	// An Instance that does not exist yet comes after every other.
	other.Davit("adopt", other.name)
}

func TestTenantsRolloutHasTheTenantsRights(t *testing.T) {
	u := parallelTenant(t)
	granted, foreign := u.admin.AddEdge(1, nil), u.admin.AddEdge(2, nil)
	granted.ChangeCluster(func(c *v1alpha1.Cluster) { c.Spec.Grants = []v1alpha1.Grant{{Namespaces: []string{u.Namespace}}} })
	sandboxtest.ExistingUser(t, granted.RESTConfig(), u.accountName(deployer)).Allow(u.Namespace, everyRight)
	rollout := &v1alpha1.Rollout{ObjectMeta: u.meta(u.name), Spec: v1alpha1.RolloutSpec{
		Selector: metav1.LabelSelector{MatchLabels: map[string]string{harness.TestLabel: u.Namespace}},
		Template: spec{Chart: u.Chart(chartOf(extra))},
		Configs:  []v1alpha1.RolloutConfig{{Name: "extra", ConfigContent: v1alpha1.ConfigContent{Values: u.Values(fmt.Sprintf("extra: %q", configMap("settings", "1")))}}},
	}}
	u.isDenied(u.Client.Create(t.Context(), rollout), "serviceAccountName")
	await := func(condition string) string {
		u.Eventually("the Rollout to be "+condition, func() bool {
			return u.Exists(u.name, rollout) && rollout.Status.ObservedGeneration == rollout.Generation && meta.IsStatusConditionTrue(rollout.Status.Conditions, condition)
		})
		return fmt.Sprint(rollout.Status)
	}

	rollout.Spec.Template.ServiceAccountName = deployer
	u.Create(rollout)
	u.hides("the Rollout's status", await(v1alpha1.ConditionReady), foreign.Name)
	u.equal("the clusters that have the release", []bool{granted.Exists("settings", &corev1.ConfigMap{}), foreign.Exists("settings", &corev1.ConfigMap{})}, []bool{true, false})
	var configs v1alpha1.ConfigList
	u.must(u.Client.List(t.Context(), &configs, client.InNamespace(u.Namespace)))
	u.equal("the account of the Rollout's Config", configs.Items[0].Spec.ServiceAccountName, deployer)

	u.Patch(u.name, rollout, func() { rollout.Spec.Configs[0].ConfigContent = u.extraBinding() })
	u.mentions("the Rollout's status", await(v1alpha1.ConditionStalled), "forbidden", "clusterrolebindings")
	u.equal("whether the binding exists", granted.Exists(u.bindingName(), &rbacv1.ClusterRoleBinding{}), false)
}
