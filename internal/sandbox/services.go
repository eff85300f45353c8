package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/market"
)

const (
	// servicesModule is the operator's module that needs a Service Manager or a broker.
	servicesModule = "services"

	// marketName names both the ServiceBroker and the subaccount in Service Manager.
	marketName    = "sandbox"
	managerSecret = "sap-btp-service-operator"
	brokerSecret  = "davit.broker." + marketName

	// marketDelay is short enough to sit through, and long enough to watch.
	marketDelay = time.Second
	// marketMemory is how many calls and violations each simulation keeps.
	marketMemory = 200
)

// servicesEnv has the operator keep pace with marketDelay.
var servicesEnv = []string{"POLL_INTERVAL=1s", "RETRY_BASE_DELAY=1s"}

// startMarket starts Service Manager and a broker, puts their credentials on the hub, and returns the broker's URL.
func (s *Sandbox) startMarket(ctx context.Context) (string, error) {
	manager, err := market.StartManager(market.ManagerOptions{})
	if err != nil {
		return "", err
	}
	s.hub.onStop(manager.Stop)
	broker, err := market.StartBroker(market.BrokerOptions{})
	if err != nil {
		return "", err
	}
	s.hub.onStop(broker.Stop)
	for _, server := range []*market.Server{manager.Server, broker.Server} {
		server.SetDelay(marketDelay)
		server.KeepLast(marketMemory)
	}

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	core, namespace := s.hub.client.CoreV1(), v1alpha1.LeaseNamespace
	if _, err := core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, metav1.CreateOptions{}); client.IgnoreAlreadyExists(err) != nil {
		return "", fmt.Errorf("create the namespace %s: %w", namespace, err)
	}
	for name, data := range map[string]map[string][]byte{
		managerSecret: manager.Access(marketName),
		brokerSecret:  {"username": []byte(broker.Username), "password": []byte(broker.Password)},
	} {
		if _, err := core.Secrets(namespace).Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data}, metav1.CreateOptions{}); err != nil {
			return "", fmt.Errorf("create the Secret %s/%s: %w", namespace, name, err)
		}
	}
	env := fmt.Appendf(nil, "export BROKER_URL=%s\nexport BROKER_USERNAME=%s\nexport BROKER_PASSWORD=%s\nexport MANAGER_URL=%s\n", broker.URL, broker.Username, broker.Password, manager.URL)
	return broker.URL, os.WriteFile(s.workspace.state(servicesEnvFile), env, 0o600)
}

// registerBroker makes the ServiceBroker. If an operator runs, it waits until that is ready.
func (s *Sandbox) registerBroker(ctx context.Context, url string, operator bool) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return err
	}
	hub, err := client.New(s.RESTConfig(), client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	broker := &v1alpha1.ServiceBroker{
		ObjectMeta: metav1.ObjectMeta{Name: marketName},
		Spec:       v1alpha1.ServiceBrokerSpec{URL: url, Credentials: v1alpha1.SecretRef{Namespace: v1alpha1.LeaseNamespace, Name: brokerSecret}},
	}
	if err = hub.Create(ctx, broker); err == nil && operator {
		err = await(ctx, "the operator to read its catalog", func(ctx context.Context) error { return brokerReady(ctx, hub) })
	}
	if err != nil {
		return fmt.Errorf("register the ServiceBroker %s: %w", marketName, err)
	}
	return nil
}

func brokerReady(ctx context.Context, hub client.Reader) error {
	var broker v1alpha1.ServiceBroker
	if err := hub.Get(ctx, client.ObjectKey{Name: marketName}, &broker); err != nil {
		return err
	}
	switch ready := meta.FindStatusCondition(broker.Status.Conditions, v1alpha1.ConditionReady); {
	case ready == nil:
		return errors.New("it has not been checked")
	case ready.Status != metav1.ConditionTrue:
		return errors.New(ready.Message)
	}
	return nil
}
