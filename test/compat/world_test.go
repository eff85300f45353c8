package compat

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/operator/crds"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

const (
	// The name of each namespace of a fixture begins with one of these.
	settled, unfinished = "settled", "unfinished"
	// accessSecret, in the operator's namespace, has the credentials of the Clusters and the broker. Each world has its own.
	accessSecret = "access"
	// These stand in a fixture for the addresses of a world.
	brokerURL, receiverURL = "http://broker.invalid", "http://receiver.invalid"
)

// A world is a hub, and all that its operator talks to. The operator has every module and serves every namespace.
// Each Cluster is the hub again, by a kubeconfig.
type world struct {
	*harness.Env
	broker   *market.Broker
	cloud    *autoscaling.Cloud
	receiver *onaptest.Receiver
	// kinds are davit's.
	kinds []schema.GroupVersionKind

	t *testing.T
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{Env: harness.NewCluster(t).NewEnv(t).In(metav1.NamespaceAll), receiver: onaptest.NewReceiver(t), t: t}
	definitions, err := crds.All()
	check(t, err)
	var groups []string
	for _, crd := range definitions {
		w.kinds = append(w.kinds, schema.GroupVersionKind{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Kind: crd.Spec.Names.Kind})
		groups = append(groups, crd.Spec.Group)
	}
	check(t, crds.InstallGroups(t.Context(), w.RESTConfig(), groups...))
	w.EnableTOSCA()
	w.EnableServices(operator.ServiceOptions{Settings: access.Settings{ClusterID: "recorded"}, Timing: lifecycle.Timing{Poll: 200 * time.Millisecond}})
	w.cloud = nodetest.Empty(t, w.Env).Cloud

	w.broker, err = market.StartBroker(market.BrokerOptions{})
	check(t, err)
	t.Cleanup(w.broker.Stop)
	w.broker.SetCredentials(`{"password": "from-the-broker"}`)

	// It makes the operator's namespace.
	w.OperatorConfig()
	w.In(v1alpha1.LeaseNamespace).Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: accessSecret}, StringData: map[string]string{
		"kubeconfig": string(w.KubeconfigFor(w.RESTConfig())), "username": w.broker.Username, "password": w.broker.Password,
	}})
	return w
}

func (w *world) list(kinds ...schema.GroupVersionKind) (objects []*unstructured.Unstructured) {
	w.t.Helper()
	for _, kind := range kinds {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		check(w.t, w.Client.List(w.t.Context(), &list))
		for i := range list.Items {
			objects = append(objects, &list.Items[i])
		}
	}
	return objects
}

func inScene(namespace string) bool {
	return strings.HasPrefix(namespace, settled) || strings.HasPrefix(namespace, unfinished)
}

func nameOf(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
}
