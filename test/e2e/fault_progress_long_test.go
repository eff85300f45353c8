//go:build long

package e2e

import (
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// While an APIService is down no namespace can be deleted, so this test has a sandbox of its own.
func TestFault18BrokenAPIService(t *testing.T) {
	t.Parallel()
	s := sceneIn(t, harness.NewCluster(t).NewEnv(t))
	leaving, unrelated := s.neighbour("leaving"), s.neighbour("unrelated")
	s.define("v1")
	s.deploy(configMap("settings", "1"), s.widget("v1", "dropped", "size: small"))
	leaving.deploy(s.widget("v1", "uninstalled", "size: small"))

	apiService := "APIService/v1." + s.group()
	s.edit(apiService, "{metadata: {labels: null}, spec: {service: {namespace: "+s.Namespace+", name: missing}}}")
	s.Eventually("discovery to fail", func() bool {
		_, _, err := s.Clientset.Discovery().ServerGroupsAndResources()
		return discovery.IsGroupDiscoveryFailedError(err)
	})
	s.offer(configMap("settings", "2"))
	s.Delete(leaving.name)
	s.waitsFor("Widget/dropped")
	leaving.waitsFor("Widget/uninstalled")

	// A new operator has never seen the group.
	s.kill()
	s.start()
	unrelated.deploy(configMap("unrelated", "1"))
	unrelated.deploy(configMap("unrelated", "2"))
	unrelated.uninstall()
	s.nudge()
	s.waitsFor("Widget/dropped")

	// The server registers the CRD's own APIService again.
	s.remove(apiService)
	s.ready()
	s.WaitGone(leaving.name)
	s.lacks("Widget/dropped", "Widget/uninstalled")
}

func TestFault20OtherWaysOutOfAWait(t *testing.T) {
	ways := map[string]func(*scene){
		"the earlier inputs": func(s *scene) {
			s.deploy(configMap("settings", "1"))
			s.hasValue("settings", "1")
		},
		"a rollback": func(s *scene) {
			s.rollBack(1)
			s.hasValue("settings", "1")
		},
		"an uninstall": (*scene).uninstall,
	}
	for name, leave := range ways {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.settings.Timeouts.Ready = seconds(1800)
			s.deploy(configMap("settings", "1"))
			s.offer(configMap("settings", "2"), deployment("web", "bad", neverReady))
			s.waitsFor("Deployment/web")
			leave(s)
			s.lacks("Deployment/web")
		})
	}
}

func TestFault21DeletionNeverEndsWithoutRightsButCanBeAbandoned(t *testing.T) {
	s := parallelScene(t)
	s.settings.Timeouts.Delete = seconds(1)
	s.deploy(configMap("settings", "1"))
	s.proxy.Inject(func(r cut.Request) *metav1.Status {
		if r.Resource != "configmaps" {
			return nil
		}
		return &metav1.Status{Code: 403, Reason: metav1.StatusReasonForbidden, Message: "configmaps is forbidden"}
	})
	s.Delete(s.name)
	s.blocked(v1alpha1.ReasonDeletionBlocked, "ConfigMap "+s.Namespace+"/settings", "forbidden")

	s.change(func(to *spec) { to.DeletionPolicy = v1alpha1.DeletionOrphan })
	s.WaitGone(s.name)
	s.has("ConfigMap/settings")
	s.Helm("uninstall", s.name)
	s.lacks("ConfigMap/settings")
}

func TestFault21DeletionKeepsAControllerUntilItsResourcesAreGone(t *testing.T) {
	s := parallelScene(t)
	s.deploy(s.widgetCRD("v1", "size"), s.widget("v1", "w", "size: small"), deployment("controller", "one"))
	s.edit("Widget/w", "metadata: {finalizers: [example.test/controller]}")
	s.Delete(s.name)
	s.mentions("the wait", s.waitsFor("Widget/w"), "example.test/controller")
	s.has("Deployment/controller", s.crd())

	s.edit("Widget/w", "metadata: {finalizers: null}")
	s.WaitGone(s.name)
	s.lacks("Deployment/controller", s.crd())
}

// A failure of the server's finalizer can leave the CRD for five minutes. It fails on resources that nobody has read yet.
func TestFault21DeletionOfAnUnreadCRDDoesNotFailInTheServer(t *testing.T) {
	s := parallelScene(t)
	s.deploy(s.widgetCRD("v1", "size"))
	changes, err := s.Client.Watch(t.Context(), &apiextensionsv1.CustomResourceDefinitionList{}, client.MatchingFields{"metadata.name": s.crdName()})
	s.must(err)
	defer changes.Stop()

	s.Delete(s.name)
	for event := range changes.ResultChan() {
		crd, ok := event.Object.(*apiextensionsv1.CustomResourceDefinition)
		if !ok {
			break
		}
		if c := apihelpers.FindCRDCondition(crd, apiextensionsv1.Terminating); c != nil && c.Reason == "InstanceDeletionFailed" {
			t.Fatalf("the server's finalizer failed: %s", c.Message)
		}
		if event.Type == watch.Deleted {
			s.WaitGone(s.name)
			return
		}
	}
	t.Fatal("the watch of the CRD broke")
}

func TestFault22StaleSuccessOnTheCommandLine(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"))
	s.awaitLease()
	bad := chartOf(configMap("settings", "2"), failsAfterApply).Write(t)
	for _, attempt := range []string{"an upgrade that is rolled back", "the same inputs again"} {
		result := s.Try("davit", "upgrade", s.name, bad)
		s.equal("the exit code of "+attempt, result.Code, 1)
		s.mentions("the output of "+attempt, result.Stderr, "smoke")
	}
	s.hasValue("settings", "1")
}
