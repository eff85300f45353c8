// Package member makes the Instances through which a Topology reaches its cluster: one for each node that has
// objects, and one for what they share, which is their namespace and their pull secrets.
package member

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/tosca"
)

const (
	// Shared stands for the node of the Instance that has what all share.
	Shared = ""
	// NodeAnnotation has the name of an Instance's node.
	NodeAnnotation = "davit.io/node"
	// OwnerAnnotation has a Topology's namespace and name, on a Namespace that was created for it and on the Instance that has that.
	OwnerAnnotation = "davit.io/created-for"

	// maxStem leaves room for a hash in the 53 characters of a release's name.
	maxStem = 44
)

// Name is that of a node's Instance and of its release. It must never change.
func Name(t *v1alpha1.Topology, node string) string {
	words := strings.FieldsFunc(strings.ToLower(t.Name+"-"+node), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	stem := strings.Join(words, "-")
	return fmt.Sprintf("%s-%.4x", strings.TrimRight(stem[:min(len(stem), maxStem)], "-"), sha256.Sum256([]byte(Owner(t)+"/"+node)))
}

// Owner is the value of OwnerAnnotation.
func Owner(t *v1alpha1.Topology) string { return t.Namespace + "/" + t.Name }

// Namespace is the manifest of one that is created for a Topology.
func Namespace(t *v1alpha1.Topology) *unstructured.Unstructured {
	namespace := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Namespace"}}
	namespace.SetName(t.Status.Namespace)
	namespace.SetLabels(map[string]string{tosca.DeploymentLabel: tosca.LabelValue(t.ID())})
	namespace.SetAnnotations(map[string]string{OwnerAnnotation: Owner(t)})
	return namespace
}

// Objects are those of a rendering. If that has values of get_secret outside any Secret, a Secret is added that has them too, since an Instance masks only what its Secrets hold.
func Objects(t *v1alpha1.Topology, node string, rendering tosca.Rendering, secrets map[string]map[string][]byte) []*unstructured.Unstructured {
	if !rendering.Sensitive {
		return rendering.Objects
	}
	text, _ := json.Marshal(rendering.Objects) // they were decoded from JSON
	data := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		for _, key := range slices.Sorted(maps.Keys(secrets[name])) {
			value := secrets[name][key]
			if quoted, _ := json.Marshal(string(value)); bytes.Contains(text, quoted[1:len(quoted)-1]) { // strings always encode
				data[fmt.Sprint("value-", len(data))] = base64.StdEncoding.EncodeToString(value)
			}
		}
	}
	masked := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Secret", "data": data}}
	masked.SetName(Name(t, node) + "-masked")
	masked.SetLabels(map[string]string{tosca.DeploymentLabel: tosca.LabelValue(t.ID()), tosca.NodeLabel: tosca.LabelValue(node)})
	return append(rendering.Objects, masked)
}

// Chart packs objects, which it changes. A Job becomes a test, so that it runs only when asked, and then once.
func Chart(objects []*unstructured.Unstructured, salt []byte) (content.Blob, error) {
	files := map[string][]byte{"salt.yaml": fmt.Appendf(nil, "# %s\n", salt)}
	for i, object := range objects {
		if object.GetKind() == "Job" {
			object.SetAnnotations(apply.With(object.GetAnnotations(), map[string]string{releasev1.HookAnnotation: releasev1.HookTest.String()}))
		} else {
			// Helm would take it for a hook, and never apply it.
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", releasev1.HookAnnotation)
		}
		text, err := json.Marshal(object.Object)
		if err != nil {
			return content.Blob{}, err
		}
		files[fmt.Sprintf("%d-%s.json", i, strings.ToLower(object.GetKind()))] = text
	}
	chart, err := archive.FromManifests(files)
	if err != nil {
		return content.Blob{}, err
	}
	return content.NewBlob(chart.Data), nil
}

// New is a node's Instance, without a spec.
func New(t *v1alpha1.Topology, node string) *v1alpha1.Instance {
	return &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{
		Namespace: t.Namespace, Name: Name(t, node), Finalizers: []string{v1alpha1.Finalizer},
		Labels: map[string]string{v1alpha1.TopologyLabel: t.Name}, Annotations: map[string]string{NodeAnnotation: node},
	}}
}

// Deploy has an Instance deploy a chart into a namespace.
func Deploy(inst *v1alpha1.Instance, t *v1alpha1.Topology, chart v1alpha1.ContentDigest, namespace string) {
	const history = 3
	inst.OwnerReferences = Owners(t)
	inst.Spec = v1alpha1.InstanceSpec{
		Chart: &v1alpha1.ChartSource{Content: chart}, Cluster: t.Spec.Cluster, TargetNamespace: namespace,
		RollbackOnFailure: v1alpha1.RollbackNever, HistoryLimit: history, Hooks: v1alpha1.HookPolicy{CleanUp: true}, DeleteInForeground: true,
		Adopt: inst.Spec.Adopt, TestRuns: inst.Spec.TestRuns, Requests: inst.Spec.Requests,
	}
	SetPolicies(&inst.Spec, t)
	if place := inst.Status.Place; place != nil && place.Namespace != namespace {
		inst.Spec.AllowMove = &v1alpha1.MoveConsent{Cluster: t.Spec.Cluster, Namespace: namespace}
	}
}

// Owners are those of a Topology's Instances. There are none while its objects are to outlive it, or the garbage collector might uninstall them.
func Owners(t *v1alpha1.Topology) []metav1.OwnerReference {
	if t.Spec.DeletionPolicy == v1alpha1.DeletionOrphan {
		return nil
	}
	return []metav1.OwnerReference{*metav1.NewControllerRef(t, v1alpha1.GroupVersion.WithKind("Topology"))}
}

// SetPolicies gives an Instance what of a Topology's spec counts at once.
func SetPolicies(spec *v1alpha1.InstanceSpec, t *v1alpha1.Topology) {
	limits := t.Spec.Timeouts
	spec.ServiceAccountName = t.Spec.ServiceAccountName
	spec.Timeouts = v1alpha1.Timeouts{
		Hook: JobTimeout(t), Apply: limits.Ready, Ready: limits.Ready, Delete: limits.Delete,
	}
}

// JobTimeout limits each of a Topology's Jobs.
func JobTimeout(t *v1alpha1.Topology) *metav1.Duration {
	return cmp.Or(t.Spec.Timeouts.Job, &metav1.Duration{Duration: v1alpha1.DefaultJobTimeout})
}

// Scale sets the count of an Instance's workload. A new reason makes a revision even for the same count, which someone may have changed.
func Scale(inst *v1alpha1.Instance, workload tosca.ObjectRef, replicas int32, reason string) {
	inst.Spec.PostRender = &v1alpha1.PostRender{Patches: []v1alpha1.Patch{{
		Target: &v1alpha1.PatchTarget{Kind: workload.Kind},
		Patch:  fmt.Sprintf("# %s\n- {op: add, path: /spec/replicas, value: %d}\n", reason, replicas),
	}}}
}

// AllButReplicas keeps a scaling from undoing what others have changed.
var AllButReplicas = []v1alpha1.FieldRule{{Paths: []string{"/spec/template", "/spec/strategy", "/spec/updateStrategy", "/spec/minReadySeconds", "/spec/paused", "/spec/ports"}}}
