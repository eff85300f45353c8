package compat

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/simulation"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

// A stage goes from one rest to the next.
type stage struct {
	Name string `json:"name"`
	// Kubectl has the commands that begin it. No argument has a space.
	Kubectl []string `json:"kubectl,omitempty"`
	// Waiting names the objects that are still under way at its end.
	Waiting []string `json:"waiting,omitempty"`
	// Outcome has each fact that it adds, and after a minus each that it ends.
	Outcome []string `json:"outcome"`
}

// A sequel is a new operator that meets a hub as it was recorded.
type sequel struct {
	*world
	proxy *cut.Proxy
	pods  map[string]*harness.PodWatch
	// What had happened before it began is not its doing.
	before                           workload
	brokerCalls, cloudCalls, reports int

	facts sets.Set[string]
}

// resume starts the operator and, once it has found everything still under way, lets go of what holds that up.
func (w *world) resume() *sequel {
	w.t.Helper()
	s := &sequel{
		world: w, proxy: w.NewProxy(), pods: map[string]*harness.PodWatch{},
		before: w.workload(), brokerCalls: len(w.brokerWrites()), cloudCalls: len(w.cloud.Calls()), reports: len(w.receiver.Calls()),
	}
	for _, namespace := range w.list(corev1.SchemeGroupVersion.WithKind("Namespace")) {
		if name := namespace.GetName(); inScene(name) {
			s.pods[name] = w.In(name).WatchPods()
		}
	}
	w.receiver.Code.Store(http.StatusOK)
	w.StartOperatorBehind(s.proxy)
	w.awaitLooks(s.before)

	w.broker.SetDelay(time.Millisecond)
	w.cloud.SetDelays(nodetest.Delays)
	for _, pod := range w.list(corev1.SchemeGroupVersion.WithKind("Pod")) {
		for _, annotation := range []string{simulation.RunFor, simulation.StartAfter} {
			if pod.GetAnnotations()[annotation] == "1h" {
				w.In(pod.GetNamespace()).Steer(pod.GetName(), strings.TrimPrefix(annotation, "sandbox.davit.io/"), "0s")
			}
		}
	}
	return s
}

// play returns a stage's outcome.
func (s *sequel) play(st stage) (outcome []string) {
	s.t.Helper()
	for _, command := range st.Kubectl {
		s.Kubectl(strings.Fields(command)...)
	}
	s.awaitRest(st.Waiting...)
	// The last of one controller's writes may have given another work.
	s.awaitLooks(s.before)
	s.awaitRest(st.Waiting...)

	now := sets.New[string]()
	for _, fact := range slices.Concat(s.states(), s.contents(), s.acts()) {
		for now.Has(fact) {
			fact += ", again"
		}
		now.Insert(fact)
	}
	outcome = sets.List(now.Difference(s.facts))
	for _, fact := range sets.List(s.facts.Difference(now)) {
		outcome = append(outcome, "-"+fact)
	}
	s.facts = now
	return outcome
}

func (s *sequel) states() (facts []string) {
	for _, object := range s.list(s.kinds...) {
		fact := nameOf(object) + " is " + s.standing(object)
		switch object.GetKind() {
		case "Instance":
			inst := s.In(object.GetNamespace()).Instance(object.GetName())
			fact += fmt.Sprint(" with ", s.In(inst.StorageNamespace()).History(inst.ReleaseName()))
		case "Topology":
			var topology v1alpha1.Topology
			s.In(object.GetNamespace()).Get(object.GetName(), &topology)
			for _, task := range topology.Status.Tasks {
				fact += fmt.Sprint(", ", task.Type, " ", task.State)
			}
		}
		facts = append(facts, fact)
	}
	return append(facts, fmt.Sprintf("the broker has %d instances and %d bindings", len(s.broker.Instances()), len(s.broker.Bindings())))
}

// contents are what the scene's charts and bindings have written.
func (s *sequel) contents() (facts []string) {
	var (
		secrets corev1.SecretList
		configs corev1.ConfigMapList
	)
	check(s.t, s.Client.List(s.t.Context(), &secrets))
	check(s.t, s.Client.List(s.t.Context(), &configs))
	for _, secret := range secrets.Items {
		if password, has := secret.Data["password"]; has && secret.Namespace != v1alpha1.LeaseNamespace {
			facts = append(facts, fmt.Sprintf("Secret %s/%s has %s", secret.Namespace, secret.Name, password))
		}
	}
	for _, config := range configs.Items {
		if shown, has := config.Data["show"]; has {
			facts = append(facts, fmt.Sprintf("ConfigMap %s/%s has %s", config.Namespace, config.Name, shown))
		}
	}
	return facts
}

// acts are those that must not be repeated.
func (s *sequel) acts() (facts []string) {
	for namespace, pods := range s.pods {
		for _, hook := range pods.Hooks() {
			facts = append(facts, "started "+namespace+"/"+hook)
		}
	}
	for _, call := range s.brokerWrites()[s.brokerCalls:] {
		facts = append(facts, fmt.Sprint("the broker got ", call.Action, " ", call.ID))
	}
	facts = append(facts, s.broker.Violations()...)

	nodes := map[string]string{}
	for _, group := range groupNames {
		for _, instance := range s.cloud.Instances(group) {
			nodes[instance.ID] = instance.Node
		}
	}
	for _, call := range slices.DeleteFunc(s.cloud.Calls()[s.cloudCalls:], func(call autoscaling.Call) bool {
		return call.Action != nodetest.Standby && call.Action != nodetest.Terminate
	}) {
		for _, id := range call.IDs {
			facts = append(facts, "the cloud got "+call.Action+" "+nodes[id])
		}
	}
	// Only the first delivery is owed. A loaded hub has new resourceVersions, which a Subscription reports after that.
	reports := s.receiver.Calls()[s.reports:]
	for _, report := range reports {
		if report.Header.Get("Davit-Delivery") == reports[0].Header.Get("Davit-Delivery") {
			facts = append(facts, "the receiver got "+report.Body)
		}
	}
	return facts
}
