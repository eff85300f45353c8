// Package standin lets a real kubelet run the tests' pods, whose images do not exist.
//
// An admission policy gives each container one small image, and a script that obeys the sandbox's
// annotations. So the charts, and all that a test reads of a workload, are the same on every cluster.
package standin

import (
	"context"
	_ "embed" // for the script
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Image is the only one that a node pulls.
const Image = "busybox:1.37.0"

const (
	name       = "davit-stand-in"
	annotation = "sandbox.davit.io/"
	folder     = "/steering"
	// readyFile is where any user can write, even if the root is read-only.
	readyFile = "/dev/shm/ready"
)

//go:embed standin.sh
var script string

// Install changes the pods of each namespace whose name has a word in it, and returns once that shows in the given one.
// Its error satisfies meta.IsNoMatchError if the cluster has no MutatingAdmissionPolicy.
func Install(ctx context.Context, c client.Client, word, namespace string) error {
	served, err := c.RESTMapper().RESTMapping(schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingAdmissionPolicy"})
	if err != nil {
		return err
	}
	create := func(suffix string, spec object) error {
		kind := served.GroupVersionKind
		return c.Create(ctx, &unstructured.Unstructured{Object: object{
			"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind + suffix, "metadata": object{"name": name}, "spec": spec,
		}})
	}
	if err := errors.Join(create("", policy(word)), create("Binding", object{"policyName": name})); err != nil {
		return err
	}
	var last error
	err = wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "absent"}}},
		}
		last = c.Create(ctx, pod, client.DryRunAll)
		return last == nil && pod.Spec.Containers[0].Image == Image, nil
	})
	if err != nil {
		return fmt.Errorf("the policy %s has no effect: %w", name, errors.Join(err, last))
	}
	return nil
}

// policy covers updates too, or a pod that is applied again would get its own image back.
func policy(word string) object {
	var mutations list
	for _, patch := range patches() {
		mutations = append(mutations, object{"patchType": "JSONPatch", "jsonPatch": object{"expression": patch}})
	}
	return object{
		"matchConstraints": object{"resourceRules": list{
			object{"apiGroups": list{""}, "apiVersions": list{"v1"}, "resources": list{"pods"}, "operations": list{"CREATE", "UPDATE"}},
		}},
		"matchConditions":    list{object{"name": "of-a-test", "expression": fmt.Sprintf("request.namespace.contains(%q)", word)}},
		"reinvocationPolicy": "Never",
		"mutations":          mutations,
	}
}

// steering is the volume in which the script reads the annotations.
func steering() object {
	var items list
	for _, key := range []string{"start-after", "run-for", "fail", "log"} {
		items = append(items, object{"path": key, "fieldRef": object{"fieldPath": "metadata.annotations['" + annotation + key + "']"}})
	}
	return object{"name": name, "downwardAPI": object{"items": items}}
}

func patches() []string {
	const main, first = "containers", "initContainers"
	// A pod that is to be stuck gets a name that is none, or a registry on the node's loopback where nothing listens.
	image := expression(fmt.Sprintf(`{"": %q, "InvalidImageName": "INVALID"}[?object.metadata.?annotations[?%q].orValue("")].orValue("127.0.0.1:1/absent")`, Image, annotation+"stuck"))
	life := expression(`object.spec.restartPolicy == "Always" ? "serves" : "ends"`)
	// An init container ends at once, and a sidecar lasts until it is told to end.
	prelude := expression(`c.?restartPolicy.orValue("") == "Always" ? "trap exit TERM; while sleep 1; do :; done" : "true"`)
	noVolume, addVolume := attach("object.spec.?volumes", `"/spec/volumes"`, steering())
	noMount, addMount := attach("c.?volumeMounts", pathOf(main, "volumeMounts"), object{"name": name, "mountPath": folder})
	all := []string{
		fmt.Sprintf("%s ? [%s] : []", noVolume, addVolume),
		each(main, noMount, addMount),
		set(main, "command", list{"sh", "-c", script, name, folder, readyFile, life}),
		// Unlike a readiness probe, it stops once it has passed.
		set(main, "startupProbe", object{"exec": object{"command": list{"test", "-e", readyFile}}, "periodSeconds": 1, "failureThreshold": 1 << 20}),
		set(first, "command", list{"sh", "-c", prelude}),
		unset(first, "startupProbe"),
	}
	for _, kind := range []string{main, first} {
		// A chart's probes are meant for its own program.
		all = append(all, set(kind, "image", image), set(kind, "imagePullPolicy", "IfNotPresent"), unset(kind, "livenessProbe"), unset(kind, "readinessProbe"))
	}
	return all
}
