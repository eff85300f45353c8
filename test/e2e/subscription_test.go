package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

func TestSubscription(t *testing.T) {
	t.Parallel()
	e, receiver := harness.New(t), onaptest.NewReceiver(t)
	first := e.StartOperator()
	e.Apply(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: signing}, stringData: {key: s3cret-word}}
---
{apiVersion: davit.io/v1alpha1, kind: Subscription, metadata: {name: news}, spec: {instance: web, url: %[1]q, minInterval: 1s, secretName: signing, metadata: {team: shop}}}
---
{apiVersion: davit.io/v1alpha1, kind: Subscription, metadata: {name: nosy}, spec: {instance: web, url: %[1]q, serviceAccountName: other}}
`, receiver.URL))
	awaitMessage := func(name, text string) {
		t.Helper()
		e.Eventually("Subscription "+name+" to say "+text, func() bool {
			var sub v1alpha1.Subscription
			e.Get(name, &sub)
			ready := meta.FindStatusCondition(sub.Status.Conditions, v1alpha1.ConditionReady)
			return ready != nil && strings.Contains(ready.Message, text)
		})
	}
	awaitMessage("news", "waiting for Instance web")
	e.Submit("web", v1alpha1.InstanceSpec{Chart: e.Chart(cnf)})
	e.WaitReady("web")
	awaitMessage("news", "watching")
	awaitMessage("nosy", "does not run as ServiceAccount other")

	// A call that was refused is repeated by the next operator, byte for byte.
	receiver.Code.Store(503)
	e.Change("web", func(spec *v1alpha1.InstanceSpec) { spec.Values = e.Values("name: next") })
	refused := receiver.Await(e, 503, "")
	awaitMessage("news", "503 Service Unavailable")
	e.WaitReady("web")
	first.Stop()
	receiver.Code.Store(200)
	e.StartOperator()
	repeated, last := receiver.Await(e, 200, ""), receiver.Await(e, 200, `"revision":2,"ready":true`)
	if delivery := repeated.Header.Get("Davit-Delivery"); repeated.Body != refused.Body || delivery != refused.Header.Get("Davit-Delivery") || delivery != onaptest.At(t, repeated.Body, "delivery") {
		t.Errorf("%v\nwas repeated as\n%v", refused, repeated)
	}
	receiver.Await(e, 200, `{"kind":"ConfigMap","namespace":"`+e.Namespace+`","name":"next"}`)
	mac := hmac.New(sha256.New, []byte("s3cret-word"))
	mac.Write([]byte(last.Body))
	if got := last.Header.Get("Davit-Signature"); got != fmt.Sprintf("sha256=%x", mac.Sum(nil)) || onaptest.At(t, last.Body, "metadata team") != "shop" {
		t.Errorf("%s is signed %s", last.Body, got)
	}
	for _, call := range receiver.Calls() {
		if onaptest.At(t, call.Body, "subscription") != "news" {
			t.Errorf("a Subscription with other rights has heard %s", call.Body)
		}
	}
	e.Delete("web")
	e.Eventually("the Subscription to go", func() bool { return !e.Exists("news", &v1alpha1.Subscription{}) })
}

func TestSubscriptionOutsideTheAllowedAddresses(t *testing.T) {
	t.Parallel()
	e, receiver := harness.New(t), onaptest.NewReceiver(t)
	e.StartOperatorProcess("--allow-callback", "127.9.0.0/16")
	e.Submit("web", v1alpha1.InstanceSpec{Chart: e.Chart(cnf)})
	e.WaitReady("web")
	e.Apply(fmt.Sprintf("{apiVersion: davit.io/v1alpha1, kind: Subscription, metadata: {name: news}, spec: {instance: web, url: %q}}", receiver.URL))
	e.Kubectl("wait", "subscription/news", "--for=condition=Stalled", "--timeout=3m")
	e.Kubectl("annotate", "configmap", "web", "changed=yes")
	e.Kubectl("wait", "subscription/news", "--for=jsonpath={.status.lastCall.time}", "--timeout=3m")
	if shown := e.Kubectl("get", "subscriptions"); !strings.Contains(shown, "--allow-callback does not cover 127.0.0.1") || len(receiver.Calls()) > 0 {
		t.Errorf("after %d calls: %s", len(receiver.Calls()), shown)
	}
}
