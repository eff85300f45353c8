// Package servicetest gives a test a simulated Service Manager or broker of its own, and an operator that provisions there.
//
// Every Scene ends by failing its test if the server saw the protocol broken, or if a broker's traffic does not fit the OpenAPI document.
package servicetest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/test/e2e/harness"
)

const (
	// ClusterID is that of every Scene's operator.
	ClusterID = "test-cluster"
	// Account is the subaccount of a Scene's own credentials.
	Account = "main"
	// BrokerSecret has the credentials of a Scene's broker.
	BrokerSecret = "broker-credentials"

	// Never is a delay that a test ends by setting another, and a wait that no test outlasts.
	Never = time.Hour
	// Moment is a delay that only makes operations asynchronous.
	Moment = time.Millisecond
)

// A Scene is a namespace and a server. No operator runs yet: until one does, Services can be changed.
type Scene struct {
	*harness.Env
	// Server is that of Manager or of Broker, whichever is not nil.
	Server  *market.Server
	Manager *market.Manager
	Broker  *market.Broker
	// BrokerName is the ServiceBroker's, and empty for Service Manager.
	BrokerName string

	t testing.TB
}

func newScene(t testing.TB, e *harness.Env, server *market.Server) *Scene {
	t.Helper()
	t.Cleanup(server.Stop)
	e.EnableServices(operator.ServiceOptions{
		Settings: access.Settings{ClusterID: ClusterID},
		Timing:   lifecycle.Timing{Poll: 50 * time.Millisecond, RetryBase: 25 * time.Millisecond, RetryMax: 400 * time.Millisecond},
	})
	s := &Scene{Env: e, Server: server, t: t}
	t.Cleanup(func() {
		for _, violation := range server.Violations() {
			t.Error("the protocol was broken:", violation)
		}
		if t.Failed() {
			t.Log(s.dump())
		}
	})
	return s
}

// OnManager has Service Manager, with credentials in the namespace.
func OnManager(t testing.TB) *Scene {
	t.Helper()
	s := WithManager(t, harness.New(t), market.ManagerOptions{})
	s.Store(access.SecretName, s.Manager.Access(Account))
	return s
}

// WithManager is OnManager with choices, and without credentials.
func WithManager(t testing.TB, e *harness.Env, options market.ManagerOptions) *Scene {
	t.Helper()
	manager, err := market.StartManager(options)
	check(t, err)
	s := newScene(t, e, manager.Server)
	s.Manager = manager
	return s
}

// OnBroker has a broker, with a ServiceBroker that bears the namespace's name.
func OnBroker(t testing.TB) *Scene {
	t.Helper()
	return WithBroker(t, harness.New(t), market.BrokerOptions{})
}

// WithBroker is OnBroker with choices.
func WithBroker(t testing.TB, e *harness.Env, options market.BrokerOptions) *Scene {
	t.Helper()
	broker, err := market.StartBroker(options)
	check(t, err)
	s := newScene(t, e, broker.Server)
	s.Broker, s.BrokerName = broker, e.Namespace
	s.Store(BrokerSecret, map[string][]byte{"username": []byte(broker.Username), "password": []byte(broker.Password)})
	s.Create(&v1alpha1.ServiceBroker{
		ObjectMeta: metav1.ObjectMeta{Name: s.BrokerName},
		Spec:       v1alpha1.ServiceBrokerSpec{URL: broker.URL, Credentials: v1alpha1.SecretRef{Namespace: e.Namespace, Name: BrokerSecret}},
	})
	t.Cleanup(func() {
		for _, misfit := range Misfits(t, broker.Calls()) {
			t.Error("not as the OpenAPI document says:", misfit)
		}
	})
	return s
}

// OnBoth runs a test on each kind of server, beside all others.
func OnBoth(t *testing.T, test func(*testing.T, *Scene)) {
	t.Helper()
	t.Parallel()
	for name, open := range map[string]func(testing.TB) *Scene{"manager": OnManager, "broker": OnBroker} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

// In is the same server, seen from another namespace.
func (s *Scene) In(namespace string) *Scene {
	other := *s
	other.Env = s.Env.In(namespace)
	return &other
}

// Neighbour makes another namespace that the operator will serve.
func (s *Scene) Neighbour() *Scene {
	s.t.Helper()
	if len(s.Services.Namespaces) == 0 {
		s.Services.Namespaces = []string{s.Namespace}
	}
	name := fmt.Sprint(s.Namespace, "-", len(s.Services.Namespaces))
	s.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	s.Services.Namespaces = append(s.Services.Namespaces, name)
	return s.In(name)
}

// NeverRetry leaves only events, and changed inputs, to bring a next try.
func (s *Scene) NeverRetry() { s.Services.RetryBase, s.Services.RetryMax = Never, Never }

// Store creates a Secret, or replaces its data.
func (s *Scene) Store(name string, data map[string][]byte) {
	s.t.Helper()
	if secret := new(corev1.Secret); s.Exists(name, secret) {
		s.Patch(name, secret, func() { secret.Data = data })
		return
	}
	s.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data})
}

// StoreParameters is Store for a Secret whose one key is json.
func (s *Scene) StoreParameters(name, text string) {
	s.t.Helper()
	s.Store(name, map[string][]byte{"json": []byte(text)})
}

// Secret reads one.
func (s *Scene) Secret(name string) *corev1.Secret {
	s.t.Helper()
	secret := &corev1.Secret{}
	s.Get(name, secret)
	return secret
}

// Remove deletes an object of any kind.
func (s *Scene) Remove(object client.Object) {
	s.t.Helper()
	check(s.t, s.Client.Delete(s.t.Context(), object))
}

// Calls lists those of some actions.
func (s *Scene) Calls(actions ...market.Action) []market.Call {
	return slices.DeleteFunc(s.Server.Calls(), func(call market.Call) bool { return !slices.Contains(actions, call.Action) })
}

// AwaitCalls waits until there have been n of an action.
func (s *Scene) AwaitCalls(action market.Action, n int) []market.Call {
	s.t.Helper()
	s.Eventually(fmt.Sprint(n, " calls of ", action), func() bool { return len(s.Calls(action)) >= n })
	return s.Calls(action)
}

// Writes words each call that asked for a change as "action status", with commas between.
func (s *Scene) Writes() string {
	var writes []string
	for _, call := range s.Server.Calls() {
		if call.Action.Writes() {
			writes = append(writes, fmt.Sprint(call.Action, " ", call.Status))
		}
	}
	return strings.Join(writes, ", ")
}

// Fail answers the next n calls of an action with a fault, or all if n is negative.
func (s *Scene) Fail(action market.Action, n int, fault market.Fault) {
	s.Server.Intercept(func(call market.Call) *market.Fault {
		if call.Action != action || n == 0 {
			return nil
		}
		n--
		return &fault
	})
}

// ExpectOnServer fails unless the server has exactly so many instances and bindings.
func (s *Scene) ExpectOnServer(instances, bindings int) {
	s.t.Helper()
	if i, b := len(s.Server.Instances()), len(s.Server.Bindings()); i != instances || b != bindings {
		s.t.Fatalf("the server has %d instances and %d bindings, want %d and %d", i, b, instances, bindings)
	}
}

// ExpectWrites fails unless [Scene.Writes] gives that.
func (s *Scene) ExpectWrites(want string) {
	s.t.Helper()
	if got := s.Writes(); got != want {
		s.t.Fatalf("the server was sent %q, want %q", got, want)
	}
}

// ExpectNothingKept fails if the operator's own namespace has credentials or receipts of the Scene's objects.
func (s *Scene) ExpectNothingKept() {
	s.t.Helper()
	var (
		secrets  corev1.SecretList
		receipts corev1.ConfigMapList
	)
	for _, list := range []client.ObjectList{&secrets, &receipts} {
		check(s.t, s.Client.List(s.t.Context(), list, client.InNamespace(v1alpha1.LeaseNamespace)))
	}
	for _, secret := range secrets.Items {
		if strings.HasPrefix(secret.Annotations["davit.io/binding"], s.Namespace+"/") {
			s.t.Error("credentials are left in", secret.Name)
		}
	}
	for _, receipt := range receipts.Items {
		if strings.Contains(receipt.Data["receipt"], s.Namespace) {
			s.t.Error("a receipt is left in", receipt.Name)
		}
	}
}

// Requester is the user that the test's client is.
func (s *Scene) Requester() string {
	s.t.Helper()
	review := &authenticationv1.SelfSubjectReview{}
	check(s.t, s.Client.Create(s.t.Context(), review))
	return review.Status.UserInfo.Username
}

func (s *Scene) dump() string {
	var (
		text      strings.Builder
		instances services.ServiceInstanceList
		bindings  services.ServiceBindingList
	)
	// Whatever can be read is of use.
	_ = s.Client.List(context.Background(), &instances, client.InNamespace(s.Namespace))
	_ = s.Client.List(context.Background(), &bindings, client.InNamespace(s.Namespace))
	for _, inst := range instances.Items {
		status, _ := yaml.Marshal(inst.Status)
		fmt.Fprintf(&text, "ServiceInstance %s, generation %d:\n%s", inst.Name, inst.Generation, status)
	}
	for _, b := range bindings.Items {
		status, _ := yaml.Marshal(b.Status)
		fmt.Fprintf(&text, "ServiceBinding %s, generation %d:\n%s", b.Name, b.Generation, status)
	}
	calls := s.Server.Calls()
	for _, call := range calls[max(len(calls)-25, 0):] {
		fmt.Fprintln(&text, call.At.Format("15:04:05.000"), call.Action, call.ID, call.Status)
	}
	return text.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
