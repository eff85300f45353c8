package compat

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

const underWay = "under way"

// standing is Ready, Stalled or underWay.
func (w *world) standing(object *unstructured.Unstructured) string {
	w.t.Helper()
	var common struct {
		Status struct {
			ObservedGeneration int64              `json:"observedGeneration"`
			Conditions         []metav1.Condition `json:"conditions"`
			Operation          map[string]any     `json:"operation"`
		} `json:"status"`
	}
	check(w.t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &common))
	status := common.Status
	if object.GetDeletionTimestamp() != nil || status.ObservedGeneration != object.GetGeneration() || status.Operation != nil ||
		meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReconciling) {
		return underWay
	}
	for _, condition := range []string{v1alpha1.ConditionStalled, v1alpha1.ConditionReady} {
		if meta.IsStatusConditionTrue(status.Conditions, condition) {
			return condition
		}
	}
	return underWay
}

// awaitRest waits until no object is under way but those named.
func (w *world) awaitRest(except ...string) {
	w.t.Helper()
	var busy []string
	if !harness.Poll(func() bool {
		busy = nil
		for _, object := range w.list(w.kinds...) {
			if w.standing(object) == underWay && !slices.Contains(except, nameOf(object)) {
				busy = append(busy, nameOf(object))
			}
		}
		return len(busy) == 0
	}) {
		w.t.Fatal("waited in vain for", strings.Join(busy, ", "))
	}
}

// A workload is what the controllers of this process have done, and have yet to do.
type workload struct {
	// done counts reconciles by controller, whose name is its kind in lower case.
	done map[string]int
	// open includes what stopped operators have left in their queues.
	open int
}

func (w *world) workload() workload {
	w.t.Helper()
	families, err := metrics.Registry.Gather()
	check(w.t, err)
	load := workload{done: map[string]int{}}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			switch family.GetName() {
			case "controller_runtime_reconcile_total":
				// Labels are in the order of their names, so the first is the controller.
				load.done[strings.ReplaceAll(metric.GetLabel()[0].GetValue(), "-", "")] += int(metric.GetCounter().GetValue())
			case "controller_runtime_active_workers", "workqueue_depth":
				load.open += int(metric.GetGauge().GetValue())
			}
		}
	}
	return load
}

// awaitLooks waits until an operator that started after before has had a turn for each object, and has nothing queued.
// A settled object shows no sign of having been looked at.
func (w *world) awaitLooks(before workload) {
	w.t.Helper()
	for _, kind := range w.kinds {
		name := strings.ToLower(kind.Kind)
		w.Eventually("the operator to look at each "+kind.Kind, func() bool { return w.workload().done[name]-before.done[name] >= len(w.list(kind)) })
	}
	w.Eventually("the operator's queues to be empty", func() bool { return w.workload().open <= before.open })
}
