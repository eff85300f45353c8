package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
)

// each runs subtests side by side, each with an Instance of its name.
func (u *tenant) each(tests map[string]func(*tenant)) {
	for name, test := range tests {
		u.t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(u.trying(t, name))
		})
	}
}

func TestTenantCannotCreateAClusterRoleBinding(t *testing.T) {
	ways := map[string]func(*tenant){
		"manifest": func(u *tenant) { u.offer(u.binding()) },
		"hook":     func(u *tenant) { u.offer(u.binding(on("pre-install"))) },
		"crds":     func(u *tenant) { u.offerChart(harness.Files{"crds/binding.yaml": u.binding()}) },
		"list": func(u *tenant) {
			u.offer("apiVersion: v1\nkind: List\nitems:\n-\n  " + strings.ReplaceAll(u.binding(), "\n", "\n  "))
		},
		"values": func(u *tenant) {
			u.settings.Values = u.extraBinding().Values
			u.offer(extra)
		},
		"bundle": func(u *tenant) {
			u.Bundle(u.name, u.Chart(chartOf(u.binding())))
			u.Submit(u.name, spec{Bundle: u.name, ServiceAccountName: deployer})
		},
		"profile": func(u *tenant) {
			u.Create(&v1alpha1.Profile{ObjectMeta: u.meta(u.name), Spec: v1alpha1.ProfileSpec{Files: []v1alpha1.FileOverride{{Path: "templates/more.yaml", Text: u.binding()}}}})
			u.settings.Profile = u.name
			u.offer(configMap(u.name, "1"))
		},
		"patch": func(u *tenant) {
			u.settings.PostRender = &v1alpha1.PostRender{Patches: []v1alpha1.Patch{{
				Target: &v1alpha1.PatchTarget{Kind: "RoleBinding"}, Patch: "[{op: replace, path: /kind, value: ClusterRoleBinding}]",
			}}}
			u.offer(strings.Replace(u.binding(), "ClusterRoleBinding", "RoleBinding", 1))
		},
		"upgrade": func(u *tenant) {
			u.deploy(configMap(u.name, "1"))
			u.offer(u.binding())
		},
		"delete-hook": func(u *tenant) {
			u.deploy(u.binding(on("pre-delete")))
			u.Delete(u.name)
		},
	}
	tests := map[string]func(*tenant){
		// This shows that the binding is one that the operator could create.
		"administrator": func(u *tenant) {
			u.admin.deploy(u.binding())
			u.equal("whether the binding exists", u.hasBinding(), true)
		},
		"no-account": func(u *tenant) {
			u.isDenied(u.Client.Create(u.t.Context(), &instance{ObjectMeta: u.meta(u.name), Spec: spec{Chart: u.Chart(chartOf(u.binding()))}}), "serviceAccountName")
		},
		"test-hook": func(u *tenant) {
			u.deploy(u.binding(on("test")))
			u.change(func(to *spec) { to.Requests.Test = "now" })
			u.reports("forbidden", "clusterrolebindings")
			u.equal("whether the binding exists", u.hasBinding(), false)
		},
		"config-template": func(u *tenant) {
			u.deploy(configMap(u.name, "1"))
			u.Create(&v1alpha1.ConfigTemplate{ObjectMeta: u.meta(u.name), Spec: v1alpha1.ConfigTemplateSpec{Chart: u.Chart(chartOf(u.binding()))}})
			u.Create(u.config(v1alpha1.ConfigContent{Template: u.name}))
			u.mentions("the Config", u.configStalls(), "forbidden", "clusterrolebindings")
			u.equal("whether the binding exists", u.hasBinding(), false)
		},
		"config-values": func(u *tenant) {
			u.deploy(extra)
			u.Create(u.config(u.extraBinding()))
			u.mentions("the Config", u.configStalls(), "forbidden", "clusterrolebindings")
			u.equal("whether the binding exists", u.hasBinding(), false)
		},
		"config-of-an-administrators-instance": func(u *tenant) {
			u.admin.deploy(extra)
			config := u.config(u.extraBinding())
			config.Spec.ServiceAccountName = ""
			u.isDenied(u.Client.Create(u.t.Context(), config), "serviceAccountName")
			u.Create(u.config(u.extraBinding()))
			u.mentions("the Config", u.configStalls(), "does not run as ServiceAccount "+deployer)
			u.admin.deploy(extra, configMap(u.name, "1"))
			u.equal("whether the binding exists", u.hasBinding(), false)
			u.must(u.Client.Delete(u.t.Context(), config))
			u.awaitGone("Config/" + u.name)
		},
		"config-that-lies-in-wait": func(u *tenant) {
			config := u.config(u.extraBinding())
			u.Create(config)
			u.Eventually("the Config to be taken up", func() bool { return u.Exists(u.name, config) && config.Status.Pending != nil })
			u.admin.deploy(extra)
			u.mentions("the Config", u.configStalls(), "does not run as")
			u.equal("whether the binding exists", u.hasBinding(), false)
		},
		"config-after-the-account-is-dropped": func(u *tenant) {
			u.deploy(extra)
			config := u.config(v1alpha1.ConfigContent{Values: u.Values(fmt.Sprintf("extra: %q", configMap(u.name, "1")))})
			u.Create(config)
			u.Eventually("the Config to be in force", func() bool { return u.Exists(u.name, config) && config.Status.Version == 1 })
			u.admin.change(func(to *spec) { to.ServiceAccountName = "" })
			u.ready()
			u.Patch(u.name, config, func() { config.Spec.ConfigContent = u.extraBinding() })
			u.mentions("the Config", u.configStalls(), "does not run as")
			u.admin.deploy(extra, configMap(u.name+"-2", "1"))
			u.hasValue(u.name, "1")
			u.equal("whether the binding exists", u.hasBinding(), false)
		},
		// An Instance in a chart is written as the account, and so is checked as the tenant's own are.
		"inner-instance": func(u *tenant) {
			u.offer(object("davit.io/v1alpha1", "Instance", "inner", fmt.Sprintf("spec: {chart: {content: %q}}", u.Chart(chartOf(u.binding())).Content)))
			u.fails(v1alpha1.ReasonObjectRefused, "the operator's own rights")
			u.lacks("Instance/inner")
		},
	}
	for name, try := range ways {
		tests[name] = func(u *tenant) {
			try(u)
			u.isForbidden("clusterrolebindings")
			u.equal("whether the binding exists", u.hasBinding(), false)
		}
	}
	u := parallelTenant(t)
	// The account may look, so it is the writes that are refused.
	sandboxtest.ExistingUser(t, u.RESTConfig(), u.accountName(deployer)).
		Allow("", rbacv1.PolicyRule{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"clusterrolebindings"}, Verbs: []string{"get"}})
	u.each(tests)
}

func TestTenantCannotReadAnotherNamespacesSecret(t *testing.T) {
	u := parallelTenant(t)
	const password = "not-for-the-tenant"
	other := u.admin.elsewhere()
	other.Helm("install", "theirs", chartOf(secret("theirs", "password: "+password)).Write(t))
	theirContent := other.Chart(chartOf(configMap("leak", password)))
	lookup := func(namespace, name string) func(*tenant) {
		return func(u *tenant) {
			u.offer(configMap("leak", fmt.Sprintf(`{{ lookup "v1" "Secret" %q %q | toJson }}`, namespace, name)))
			u.isForbidden("secrets")
		}
	}
	adopt := func(place spec) func(*tenant) {
		return func(u *tenant) {
			place.Adopt, place.ReleaseName, place.ServiceAccountName = true, "theirs", deployer
			u.Submit(u.name, place)
			u.isForbidden("secrets")
		}
	}
	tests := map[string]func(*tenant){
		"lookup": lookup(other.Namespace, "theirs"), "lookup-list": lookup(other.Namespace, ""), "lookup-everywhere": lookup("", ""),
		"adopt": adopt(spec{TargetNamespace: other.Namespace}), "adopt-records": adopt(spec{StorageNamespace: other.Namespace}),
		"take-ownership": func(u *tenant) {
			u.settings.TakeOwnership = true
			u.offer(placed(other.Namespace, secret("theirs", "")))
			u.isForbidden("secrets")
		},
		"profile-namespace": func(u *tenant) {
			u.Create(&v1alpha1.Profile{ObjectMeta: u.meta(u.name), Spec: v1alpha1.ProfileSpec{PlaceDefaults: v1alpha1.PlaceDefaults{TargetNamespace: other.Namespace, ReleaseName: "theirs"}}})
			u.settings.Adopt, u.settings.Profile = true, u.name
			u.offer(configMap("leak", "{{ toJson .Values }}"))
			u.isForbidden("secrets")
		},
		"values-from": func(u *tenant) {
			u.settings.ValuesFrom = []v1alpha1.ValuesSource{{Kind: "Secret", Name: "theirs"}}
			u.offer(configMap("leak", "{{ toJson .Values }}"))
			u.reports("theirs", "Secret")
		},
		"credentials": func(u *tenant) {
			// Nothing is sent without the Secret; the address is the sandbox's own all the same.
			u.Submit(u.name, spec{Chart: &v1alpha1.ChartSource{URL: u.RESTConfig().Host + "/web.tgz", SecretName: "theirs"}, ServiceAccountName: deployer})
			u.reports("theirs", "Secret")
		},
		"digest": func(u *tenant) {
			u.Submit(u.name, spec{Chart: theirContent, ServiceAccountName: deployer})
			u.reports("not on the hub")
		},
	}
	for name, test := range tests {
		tests[name] = func(u *tenant) {
			test(u)
			u.lacks("ConfigMap/leak")
			u.hides("the status", fmt.Sprint(u.Instance(u.name).Status), password)
		}
	}
	u.each(tests)
}

func TestTenantCannotUseAClusterThatIsNotTheirs(t *testing.T) {
	u := parallelTenant(t)
	edge := u.admin.AddEdge(1, nil)
	onEdge := func() bool { return edge.Exists("settings", &corev1.ConfigMap{}) }
	denied := func(parts ...string) {
		t.Helper()
		u.reports(parts...)
		u.equal("whether the release is on the edge", onEdge(), false)
	}
	grant := func(g v1alpha1.Grant) {
		edge.ChangeCluster(func(c *v1alpha1.Cluster) { c.Spec.Grants = []v1alpha1.Grant{g} })
	}

	own := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: u.Namespace}, Spec: v1alpha1.ClusterSpec{Kubeconfig: v1alpha1.KubeconfigRef{Namespace: u.Namespace, Name: edge.Name}}}
	u.mentions("the answer to a Cluster of their own", fmt.Sprint(u.Client.Create(t.Context(), own)), "forbidden")

	grant(v1alpha1.Grant{Namespaces: []string{"someone-else"}})
	u.settings.Cluster = edge.Name
	u.offer(configMap("settings", "1"))
	denied("no grant for namespace " + u.Namespace)

	mover := u.trying(t, "mover")
	mover.settings.Cluster = ""
	mover.deploy(configMap("settings", "1"))
	mover.change(func(to *spec) {
		to.Cluster, to.AllowMove = edge.Name, &v1alpha1.MoveConsent{Cluster: edge.Name, Namespace: u.Namespace}
	})
	mover.reports("no grant")
	mover.hasValue("settings", "1")
	mover.change(func(to *spec) { to.Cluster = "" })
	mover.ready()

	grant(v1alpha1.Grant{Namespaces: []string{u.Namespace}, TargetNamespaces: []string{"other"}})
	denied("have releases in other")

	// A grant gives an identity, and only the cluster's own RBAC gives that rights.
	grant(v1alpha1.Grant{Namespaces: []string{u.Namespace}})
	denied("forbidden", u.accountName(deployer))

	sandboxtest.ExistingUser(t, edge.RESTConfig(), u.accountName(deployer)).Allow(u.Namespace, everyRight)
	u.retry()
	u.ready()
	u.equal("whether the release is on the edge", onEdge(), true)

	// The commands work too, although their user cannot read the Cluster.
	u.davit("upgrade", u.name, chartOf(configMap("settings", "2")).Write(t))
	u.mentions("the status", u.davit("status", u.name), "Ready", edge.Name)
	result := u.try("upgrade", u.name, chartOf(u.binding()).Write(t))
	u.mentions("the upgrade with a ClusterRoleBinding", fmt.Sprint(result.Code, " ", result.Stderr), "1 ", "forbidden")
	u.davit("uninstall", u.name)
	u.equal("whether the release is on the edge", onEdge(), false)
}
