package e2e

import (
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

// No watch event follows these conflicts, and nobody else has done the work.
func TestAConflictWithNoWinnerIsTriedAgain(t *testing.T) {
	s := parallelScene(t)
	s.awaitLease()
	seen := map[string]bool{}
	s.proxy.Inject(func(r cut.Request) *metav1.Status {
		if !r.IsWrite() || !strings.Contains(r.String(), s.Namespace) || seen[r.String()] {
			return nil
		}
		seen[r.String()] = true
		return &metav1.Status{Code: http.StatusConflict, Reason: metav1.StatusReasonConflict}
	})
	var (
		profile = v1alpha1.Profile{ObjectMeta: metav1.ObjectMeta{Name: "site"}}
		cluster v1alpha1.Cluster
	)
	s.Create(&profile)
	name := s.AddCluster("self", nil, s.KubeconfigFor(s.RESTConfig()))
	s.Eventually("the Profile and the Cluster to be ready", func() bool {
		s.Get(profile.Name, &profile)
		s.Get(name, &cluster)
		return meta.IsStatusConditionTrue(profile.Status.Conditions, v1alpha1.ConditionReady) && meta.IsStatusConditionTrue(cluster.Status.Conditions, v1alpha1.ConditionReady)
	})

	s.offerChart(chartOf(s.widget("v1", "first", ""), pod("hook", on("pre-install"), deletion("hook-succeeded"))).With(harness.Files{"crds/widgets.yaml": s.widgetCRD("v1", "")}))
	s.ready()
	s.lacks("Pod/hook")
	s.configure("tuning", "{a: 1}")
	s.uninstall()
	s.Eventually("the content to be collected", func() bool {
		var left corev1.SecretList
		s.must(s.Client.List(t.Context(), &left, client.InNamespace(s.Namespace), client.HasLabels{content.Label}))
		return len(left.Items) == 0
	})
}
