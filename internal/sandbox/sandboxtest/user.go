package sandboxtest

import (
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// rightsPrefix has the word by which the end-to-end tests find their objects on a cluster that outlives them.
const rightsPrefix = "davit-test-"

// A User has only the rights that a test gives it.
type User struct {
	Name string
	// Config reaches the cluster as the user.
	Config *rest.Config

	t     testing.TB
	admin kubernetes.Interface
}

// NewUser makes up a user, whom the administrator impersonates.
func NewUser(t testing.TB, admin *rest.Config) *User {
	return ExistingUser(t, admin, "user-"+rand.String(8))
}

// ExistingUser is NewUser for a given name, such as a service account's.
func ExistingUser(t testing.TB, admin *rest.Config, name string) *User {
	u := &User{Name: name, Config: rest.CopyConfig(admin), t: t, admin: kubernetes.NewForConfigOrDie(admin)}
	u.Config.Impersonate.UserName = name
	return u
}

// Allow gives the user rights in a namespace, or at cluster scope if that is empty, and returns once they hold.
func (u *User) Allow(namespace string, rules ...rbacv1.PolicyRule) *User {
	u.t.Helper()
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{GenerateName: rightsPrefix}, Rules: rules}
	role, err := u.admin.RbacV1().ClusterRoles().Create(u.t.Context(), role, metav1.CreateOptions{})
	if err != nil {
		u.t.Fatal(err)
	}
	return u.Bind(namespace, role.Name)
}

// Bind is Allow for a ClusterRole that exists.
func (u *User) Bind(namespace, clusterRole string) *User {
	u.t.Helper()
	ctx, rbac := u.t.Context(), u.admin.RbacV1()
	role, err := rbac.ClusterRoles().Get(ctx, clusterRole, metav1.GetOptions{})
	if err != nil {
		u.t.Fatal(err)
	}
	meta, ref := metav1.ObjectMeta{GenerateName: rightsPrefix}, rbacv1.RoleRef{Kind: "ClusterRole", Name: clusterRole}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: u.Name}}
	if namespace == "" {
		_, err = rbac.ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}, metav1.CreateOptions{})
	} else {
		_, err = rbac.RoleBindings(namespace).Create(ctx, &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}, metav1.CreateOptions{})
	}
	if err != nil {
		u.t.Fatal(err)
	}
	rule := role.Rules[0]
	attributes := &authorizationv1.ResourceAttributes{Namespace: namespace, Group: rule.APIGroups[0], Resource: rule.Resources[0], Verb: rule.Verbs[0]}
	if len(rule.ResourceNames) > 0 {
		attributes.Name = rule.ResourceNames[0]
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: u.Name, ResourceAttributes: attributes}}
	Eventually(u.t, "the rights of "+u.Name, func() (bool, error) {
		answer, err := u.admin.AuthorizationV1().SubjectAccessReviews().Create(ctx, review, metav1.CreateOptions{})
		return answer.Status.Allowed, err
	})
	return u
}
