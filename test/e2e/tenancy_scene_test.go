package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness"
)

// deployer is the account that a tenant's Instances run as.
const deployer = "deployer"

var everyRight = rbacv1.PolicyRule{APIGroups: []string{"*"}, Resources: []string{"*"}, Verbs: []string{"*"}}

// A tenant is a scene whose every request is made with a token that is good in its namespace alone.
type tenant struct {
	*scene
	// admin is the same scene with an administrator's rights.
	admin      *scene
	kubeconfig string
}

// parallelTenant gives a tenant and their deployer every right in a namespace.
func parallelTenant(t *testing.T) *tenant {
	t.Helper()
	admin := parallelScene(t)
	admin.account(deployer).Allow(admin.Namespace, everyRight)
	admin.account("alice").Allow(admin.Namespace, everyRight)
	return admin.asTenant("alice")
}

func (s *scene) accountName(name string) string {
	return "system:serviceaccount:" + s.Namespace + ":" + name
}

// account creates a ServiceAccount that has no rights yet.
func (s *scene) account(name string) *sandboxtest.User {
	s.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}})
	return sandboxtest.ExistingUser(s.t, s.RESTConfig(), s.accountName(name))
}

func (s *scene) asTenant(account string) *tenant {
	s.t.Helper()
	token, err := s.Clientset.CoreV1().ServiceAccounts(s.Namespace).CreateToken(s.t.Context(), account, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	s.must(err)
	config := rest.AnonymousClientConfig(s.RESTConfig())
	config.BearerToken = token.Status.Token
	cluster, own := *s.Cluster, *s
	cluster.Client, err = client.NewWithWatch(config, client.Options{Scheme: s.Client.Scheme(), Mapper: s.Client.RESTMapper()})
	s.must(err)
	own.Env, own.settings = s.With(s.t), spec{ServiceAccountName: deployer}
	own.Cluster = &cluster
	u := &tenant{scene: &own, admin: s, kubeconfig: filepath.Join(s.t.TempDir(), "kubeconfig")}
	s.must(os.WriteFile(u.kubeconfig, s.KubeconfigFor(config), 0o600))
	return u
}

// trying gives a subtest an Instance of its own.
func (u *tenant) trying(t *testing.T, name string) *tenant {
	own, admin := *u.scene, *u.admin
	for _, s := range []*scene{&own, &admin} {
		s.Env, s.t, s.name = s.With(t), t, name
	}
	return &tenant{scene: &own, admin: &admin, kubeconfig: u.kubeconfig}
}

func (u *tenant) try(args ...string) harness.Result {
	u.t.Helper()
	return u.Try("davit", append(args, "--kubeconfig", u.kubeconfig)...)
}

// davit runs a command that must succeed, and returns all that it printed.
func (u *tenant) davit(args ...string) string {
	u.t.Helper()
	result := u.try(args...)
	if result.Code != 0 {
		u.t.Fatalf("davit %s: exit code %d\n%s", strings.Join(args, " "), result.Code, result.Stderr)
	}
	return result.Stdout + result.Stderr
}

// isForbidden waits until the Instance reports that its account lacks a right, and fails if it succeeds instead.
func (u *tenant) isForbidden(parts ...string) {
	u.t.Helper()
	var message string
	u.until("be refused", func(inst *instance) bool {
		if ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			message = ready.Message
		}
		return strings.Contains(message, "forbidden") || harness.IsReady(inst) || harness.IsStalled(inst)
	})
	u.mentions("the Instance", message, append(parts, "forbidden", u.accountName(deployer))...)
}

// reports waits until the Instance's conditions have the first of some texts, and checks the others.
func (u *tenant) reports(parts ...string) {
	u.t.Helper()
	inst := u.until("report "+parts[0], func(inst *instance) bool { return strings.Contains(fmt.Sprint(inst.Status.Conditions), parts[0]) })
	u.mentions("the conditions", fmt.Sprint(inst.Status.Conditions), parts...)
}

func (u *tenant) isDenied(err error, parts ...string) {
	u.t.Helper()
	if err == nil {
		u.t.Fatal("the write was admitted")
	}
	u.mentions("the denial", err.Error(), append(parts, "ValidatingAdmissionPolicy")...)
}

func (u *tenant) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: u.Namespace, Name: name}
}

// binding is a ClusterRoleBinding that is this Instance's alone. It binds nobody.
func (u *tenant) binding(annotations ...string) string {
	return object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", u.bindingName(),
		"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}", annotations...)
}

func (u *tenant) bindingName() string { return u.Namespace + "-" + u.name }

func (u *tenant) hasBinding() bool {
	return u.admin.Exists(u.bindingName(), &rbacv1.ClusterRoleBinding{})
}

// extra is a template that renders whatever a value holds, as many public charts have one.
const extra = `{{ .Values.extra | default "" }}`

func (u *tenant) extraBinding() v1alpha1.ConfigContent {
	return v1alpha1.ConfigContent{Values: u.Values(fmt.Sprintf("extra: %q", u.binding()))}
}

func (u *tenant) config(content v1alpha1.ConfigContent) *v1alpha1.Config {
	config := &v1alpha1.Config{ObjectMeta: u.meta(u.name), Spec: v1alpha1.ConfigSpec{Instance: u.name, ServiceAccountName: deployer, ConfigContent: content}}
	config.Finalizers = []string{v1alpha1.ConfigFinalizer}
	return config
}

// configStalls waits until the Instance's Config has stalled, and returns why.
func (u *tenant) configStalls() string {
	u.t.Helper()
	var config v1alpha1.Config
	u.Eventually("the Config to stall", func() bool {
		return u.Exists(u.name, &config) && config.Status.ObservedGeneration == config.Generation && meta.IsStatusConditionTrue(config.Status.Conditions, v1alpha1.ConditionStalled)
	})
	return fmt.Sprint(config.Status.Conditions)
}
