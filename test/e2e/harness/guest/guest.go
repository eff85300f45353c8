// Package guest lets the tests use a cluster that outlives them, and removes what they leave there.
//
// They own each namespace and cluster-scoped object that has [Word] in its name, and a few other projects'
// CRDs. A cluster that has any of those is refused, unless a run that was killed has left its mark.
package guest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/test/e2e/harness/standin"
)

// Word is in the name of all that the tests make outside their namespaces, and in the names of those.
const Word = "davit"

const (
	// mark names an empty ClusterRole that is the first thing to come and the last to go.
	mark = Word + "-tests-were-here"
	// account names the tests' administrator, its namespace and its binding.
	account   = Word + "-tests"
	tokenLife = 24 * 60 * 60
)

// A Stay is one run's use of a cluster.
type Stay struct {
	// Config and the file Kubeconfig have an administrator's token, whatever kind of credentials was given:
	// tests copy them into Secrets, and run programs that could find no plugin.
	Config     *rest.Config
	Kubeconfig string

	// These have the credentials that were given, which outlast the account.
	typed   kubernetes.Interface
	anyKind metadata.Interface
}

// Begin readies the cluster of a kubeconfig's current context. It reads no other kubeconfig.
func Begin(ctx context.Context, kubeconfig string) (*Stay, error) {
	given, err := load(kubeconfig)
	if err != nil {
		return nil, err
	}
	s := &Stay{Config: rest.AnonymousClientConfig(given)}
	if s.typed, err = kubernetes.NewForConfig(given); err != nil {
		return nil, err
	}
	if s.anyKind, err = metadata.NewForConfig(given); err != nil {
		return nil, err
	}
	if err := s.claim(ctx); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{s.signIn, s.standIn} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, s.End(ctx))
		}
	}
	return s, nil
}

// End returns once all that the tests have made is gone.
func (s *Stay) End(ctx context.Context) error {
	if s.Kubeconfig != "" {
		_ = os.Remove(s.Kubeconfig) // its token ends with the account
	}
	if err := s.sweep(ctx); err != nil {
		return err
	}
	return s.typed.RbacV1().ClusterRoles().Delete(ctx, mark, metav1.DeleteOptions{})
}

func load(path string) (*rest.Config, error) {
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	// Unlike the usual loader, this one never falls back on the cluster that the process runs in.
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	return config, rest.LoadTLSFiles(config)
}

func (s *Stay) claim(ctx context.Context) error {
	roles := s.typed.RbacV1().ClusterRoles()
	if _, err := roles.Get(ctx, mark, metav1.GetOptions{}); err == nil {
		return s.sweep(ctx)
	} else if !apierrors.IsNotFound(err) {
		return err
	}
	found, err := s.find(ctx)
	if err != nil {
		return err
	}
	if len(found) > 0 {
		return fmt.Errorf("the cluster has %s, which the tests would delete: use a cluster that is theirs alone", found[0])
	}
	_, err = roles.Create(ctx, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: mark}}, metav1.CreateOptions{})
	return err
}

func (s *Stay) signIn(ctx context.Context) error {
	core, named := s.typed.CoreV1(), metav1.ObjectMeta{Name: account}
	_, bindingErr := s.typed.RbacV1().ClusterRoleBindings().Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account, Name: account}},
	}, metav1.CreateOptions{})
	_, namespaceErr := core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: named}, metav1.CreateOptions{})
	_, accountErr := core.ServiceAccounts(account).Create(ctx, &corev1.ServiceAccount{ObjectMeta: named}, metav1.CreateOptions{})
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLife))}}
	answer, tokenErr := core.ServiceAccounts(account).CreateToken(ctx, account, request, metav1.CreateOptions{})
	if err := errors.Join(bindingErr, namespaceErr, accountErr, tokenErr); err != nil {
		return fmt.Errorf("making an administrator for the tests: %w", err)
	}
	s.Config.BearerToken = answer.Status.Token

	file, err := os.CreateTemp("", "davit-kubeconfig-")
	if err != nil {
		return err
	}
	s.Kubeconfig = file.Name()
	return errors.Join(file.Close(), clientcmd.WriteToFile(KubeconfigOf(s.Config), s.Kubeconfig))
}

// KubeconfigOf is self-contained, if the configuration names no file.
func KubeconfigOf(config *rest.Config) clientcmdapi.Config {
	const name = "test"
	return clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: config.Host, CertificateAuthorityData: config.CAData, TLSServerName: config.ServerName, InsecureSkipTLSVerify: config.Insecure,
		}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: config.BearerToken, ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}
}

// standIn makes the tests' pods able to run.
func (s *Stay) standIn(ctx context.Context) error {
	admin, err := client.New(s.Config, client.Options{})
	if err != nil {
		return err
	}
	var nodes corev1.NodeList
	// The API server takes a moment to notice the binding.
	if err := poll(ctx, func(ctx context.Context) error { return admin.List(ctx, &nodes, client.Limit(1)) }); err != nil {
		return err
	}
	switch err := standin.Install(ctx, admin, Word, account); {
	case !meta.IsNoMatchError(err):
		return err
	case len(nodes.Items) > 0 && strings.HasPrefix(nodes.Items[0].Status.NodeInfo.ContainerRuntimeVersion, "kwok"):
		// A sandbox obeys the annotations by itself.
		return nil
	default:
		return errors.New("the tests' pods need a MutatingAdmissionPolicy to run, and the cluster serves none: docs/testing.md says how to turn that on")
	}
}
