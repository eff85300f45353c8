package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	dumpedLogLines  = 40
	dumpedInventory = 10
)

// dump describes the namespace for whoever reads a failure. The test's own context has ended by then.
func (e *Env) dump() string {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	var (
		instances v1alpha1.InstanceList
		rollouts  v1alpha1.RolloutList
		configs   v1alpha1.ConfigList
		records   corev1.SecretList
		jobs      batchv1.JobList
		pods      corev1.PodList
		warnings  corev1.EventList
		out       strings.Builder
	)
	here := client.InNamespace(e.Namespace)
	fmt.Fprintf(&out, "namespace %s of %s at the end of the test:\n", e.Namespace, e.RESTConfig().Host)
	err := errors.Join(e.Client.List(ctx, &instances, here), e.Client.List(ctx, &rollouts, here), e.Client.List(ctx, &configs, here))
	if meta.IsNoMatchError(err) {
		err = nil // it is an edge
	}
	err = errors.Join(err,
		e.Client.List(ctx, &records, here, client.MatchingLabels{"owner": "helm"}),
		e.Client.List(ctx, &jobs, here),
		e.Client.List(ctx, &pods, here),
		e.Client.List(ctx, &warnings, here, client.MatchingFields{"type": corev1.EventTypeWarning}),
	)
	if err != nil {
		fmt.Fprintln(&out, "incomplete:", err)
	}
	for _, inst := range instances.Items {
		fmt.Fprintf(&out, "Instance %s: generation %d, %d objects%s\n", inst.Name, inst.Generation, len(inst.Status.Inventory), fate(&inst))
		inst.Status.Inventory = inst.Status.Inventory[:min(len(inst.Status.Inventory), dumpedInventory)]
		status, _ := yaml.Marshal(inst.Status) // it was JSON a moment ago
		fmt.Fprintf(&out, "  %s\n", strings.ReplaceAll(strings.TrimSpace(string(status)), "\n", "\n  "))
	}
	for _, rollout := range rollouts.Items {
		status, _ := yaml.Marshal(rollout.Status) // as above
		fmt.Fprintf(&out, "Rollout %s: generation %d%s\n  %s\n", rollout.Name, rollout.Generation, fate(&rollout), strings.ReplaceAll(strings.TrimSpace(string(status)), "\n", "\n  "))
	}
	for _, config := range configs.Items {
		ready := cmp.Or(meta.FindStatusCondition(config.Status.Conditions, v1alpha1.ConditionReady), &metav1.Condition{})
		fmt.Fprintf(&out, "Config %s: generation %d, version %d, %s: %s%s\n", config.Name, config.Generation, config.Status.Version, ready.Reason, ready.Message, fate(&config))
	}
	for _, record := range records.Items {
		fmt.Fprintf(&out, "Record %s: %s\n", record.Name, record.Labels["status"])
	}
	for _, job := range jobs.Items {
		fmt.Fprintf(&out, "Job %s: uid %s, suspended %t, %d active, %d succeeded, %d failed%s\n", job.Name, job.UID,
			job.Spec.Suspend != nil && *job.Spec.Suspend, job.Status.Active, job.Status.Succeeded, job.Status.Failed, fate(&job))
	}
	for _, pod := range pods.Items {
		fmt.Fprintf(&out, "Pod %s: %s, gates %v%s\n", pod.Name, pod.Status.Phase, pod.Spec.SchedulingGates, fate(&pod))
	}
	for _, event := range warnings.Items {
		fmt.Fprintf(&out, "Warning on %s %s: %s\n", event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Message)
	}
	lines := strings.Split(strings.TrimSpace(e.OperatorLog()), "\n")
	fmt.Fprintf(&out, "last lines of the operators' log:\n%s", strings.Join(lines[max(0, len(lines)-dumpedLogLines):], "\n"))
	return out.String()
}

func fate(obj client.Object) (text string) {
	if obj.GetDeletionTimestamp() != nil {
		text = ", being deleted"
	}
	if finalizers := obj.GetFinalizers(); len(finalizers) > 0 {
		text += fmt.Sprint(", finalizers ", finalizers)
	}
	return text
}
