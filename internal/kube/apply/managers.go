package apply

import (
	"bytes"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// fluxManager is the field manager of Flux's helm-controller.
const fluxManager = "helm-controller"

var stringDataField = []byte(`"f:stringData"`)

// isPredecessor reports whether an entry holds fields that an earlier tool set for the release, and that
// our apply would therefore not remove: client-side Helm's, Flux's, or a Secret's under the name stringData.
func isPredecessor(ref kube.Address, entry metav1.ManagedFieldsEntry) bool {
	if entry.Subresource != "" || entry.FieldsV1 == nil {
		return false
	}
	ours := entry.Manager == kube.FieldManager
	return entry.Manager == fluxManager ||
		ours && entry.Operation == metav1.ManagedFieldsOperationUpdate ||
		ours && kube.Secrets.Has(ref.ObjectRef) && bytes.Contains(entry.FieldsV1.GetRawBytes(), stringDataField)
}

func hasPredecessor(at kube.Address, live metav1.Object) bool {
	return slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return isPredecessor(at, entry) })
}

// takeOverFields hands the predecessors' fields to our manager, and returns the object's new metadata.
func takeOverFields(ctx context.Context, cluster *kube.Cluster, at kube.Address, live metav1.Object) (metav1.Object, error) {
	if !hasPredecessor(at, live) {
		return live, nil
	}
	entries, err := mergeManagers(at, live.GetManagedFields())
	if err != nil {
		return nil, err
	}
	patch := map[string]any{"metadata": map[string]any{"resourceVersion": live.GetResourceVersion(), "managedFields": entries}}
	seen, err := cluster.Patch(ctx, at, types.MergePatchType, patch)
	if err != nil {
		return nil, vanished("taking over its fields", err)
	}
	return seen, nil
}

func mergeManagers(at kube.Address, entries []metav1.ManagedFieldsEntry) ([]metav1.ManagedFieldsEntry, error) {
	// csaupgrade merges one Update entry for each name, so every predecessor gets a name of its own.
	carrier := &metav1.PartialObjectMetadata{}
	names := sets.New[string]()
	for _, entry := range entries {
		if isPredecessor(at, entry) {
			entry.Manager += "/" + string(entry.Operation) + "/" + entry.APIVersion
			entry.Operation = metav1.ManagedFieldsOperationUpdate
			entry.APIVersion = at.Resource.GroupVersion().String()
			if kube.Secrets.Has(at.ObjectRef) {
				entry.FieldsV1 = metav1.NewFieldsV1(string(bytes.ReplaceAll(entry.FieldsV1.GetRawBytes(), stringDataField, []byte(`"f:data"`))))
			}
			names.Insert(entry.Manager)
		}
		carrier.ManagedFields = append(carrier.ManagedFields, entry)
	}
	err := csaupgrade.UpgradeManagedFields(carrier, names, kube.FieldManager)
	return carrier.ManagedFields, err
}

var strategyFields = map[string]string{"Deployment": "strategy", "StatefulSet": "updateStrategy"}

// staleStrategy names the strategy field if the manifest leaves rolling updates while the live object still has
// their settings. Those are defaults that nobody owns, so an apply keeps them, and the server refuses the mixture.
func staleStrategy(obj manifest.Object, live *unstructured.Unstructured) (field, wanted string) {
	field = strategyFields[obj.Kind]
	if field == "" || obj.Group != "apps" {
		return "", ""
	}
	wanted, _, _ = unstructured.NestedString(obj.Content.Object, "spec", field, "type")
	_, rolling, _ := unstructured.NestedFieldNoCopy(live.Object, "spec", field, "rollingUpdate")
	if !rolling || wanted == "" || wanted == "RollingUpdate" {
		return "", ""
	}
	return field, wanted
}

func (a *Applier) switchStrategy(ctx context.Context, obj manifest.Object, live *unstructured.Unstructured) (metav1.Object, error) {
	field, wanted := staleStrategy(obj, live)
	if field == "" {
		return live, nil
	}
	seen, err := a.Cluster.Patch(ctx, obj.Address, types.MergePatchType, map[string]any{
		"metadata": map[string]any{"resourceVersion": live.GetResourceVersion()},
		"spec":     map[string]any{field: map[string]any{"type": wanted, "rollingUpdate": nil}},
	})
	if err != nil {
		return nil, vanished("changing its update strategy", err)
	}
	return seen, nil
}

var podSpecPaths = map[string][]string{
	"Deployment": {"spec", "template", "spec"}, "StatefulSet": {"spec", "template", "spec"}, "DaemonSet": {"spec", "template", "spec"},
	"ReplicaSet": {"spec", "template", "spec"}, "CronJob": {"spec", "jobTemplate", "spec", "template", "spec"},
}

// clearServiceAccountAlias lets a chart drop serviceAccountName. The server copies it to the old field
// serviceAccount, which nobody owns, and restores it from there: the pods would keep an account that may be pruned.
func clearServiceAccountAlias(obj manifest.Object, desired, live *unstructured.Unstructured) {
	path := podSpecPaths[obj.Kind]
	if path == nil || obj.Group != "apps" && obj.Group != "batch" {
		return
	}
	field, _, _ := unstructured.NestedFieldNoCopy(desired.Object, path...)
	pod, ok := field.(map[string]any)
	name, _ := pod["serviceAccountName"].(string)
	wasOurs := slices.ContainsFunc(live.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		ours := entry.Manager == kube.FieldManager || entry.Manager == fluxManager
		return ours && entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:serviceAccountName"`))
	})
	if ok && wasOurs && name == "" && pod["serviceAccount"] == nil {
		pod["serviceAccount"] = ""
	}
}
