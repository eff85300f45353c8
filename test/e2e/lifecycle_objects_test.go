package e2e

import (
	"cmp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"
)

// The tests name an object as "Kind/name". Only kinds outside the core group are listed here.
var groupVersions = map[string]string{
	"Deployment": "apps/v1", "StatefulSet": "apps/v1", "Job": "batch/v1", "HorizontalPodAutoscaler": "autoscaling/v2",
	"ClusterRole": "rbac.authorization.k8s.io/v1", "RoleBinding": "rbac.authorization.k8s.io/v1", "ClusterRoleBinding": "rbac.authorization.k8s.io/v1",
	"CustomResourceDefinition": "apiextensions.k8s.io/v1", "APIService": "apiregistration.k8s.io/v1",
	"ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1",
	"Instance":                       "davit.io/v1alpha1", "Bundle": "davit.io/v1alpha1", "HelmRelease": "helm.toolkit.fluxcd.io/v2",
}

var clusterScoped = map[string]bool{
	"Namespace": true, "ClusterRole": true, "ClusterRoleBinding": true, "CustomResourceDefinition": true, "APIService": true, "ValidatingWebhookConfiguration": true,
}

// locate needs no discovery, which some of the tests break.
func (s *scene) locate(id string) (dynamic.ResourceInterface, string) {
	s.t.Helper()
	kind, name, _ := strings.Cut(id, "/")
	groupVersion := cmp.Or(groupVersions[kind], "v1")
	if kind == "Widget" {
		groupVersion = s.group() + "/v1"
	}
	gv, err := schema.ParseGroupVersion(groupVersion)
	s.must(err)
	client, err := dynamic.NewForConfig(s.RESTConfig())
	s.must(err)
	resource := client.Resource(gv.WithResource(strings.ToLower(kind) + "s"))
	if clusterScoped[kind] {
		return resource, name
	}
	return resource.Namespace(s.Namespace), name
}

// find returns nil if there is no such object.
func (s *scene) find(id string) *unstructured.Unstructured {
	s.t.Helper()
	resource, name := s.locate(id)
	obj, err := resource.Get(s.t.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	s.must(err)
	return obj
}

// field prints what a JSONPath selects in an object that must exist.
func (s *scene) field(id, path string) string {
	s.t.Helper()
	obj := s.find(id)
	if obj == nil {
		s.t.Fatalf("%s does not exist", id)
	}
	selector := jsonpath.New(id).AllowMissingKeys(true)
	s.must(selector.Parse("{" + path + "}"))
	var text strings.Builder
	s.must(selector.Execute(&text, obj.Object))
	return text.String()
}

func (s *scene) uid(id string) string {
	s.t.Helper()
	return s.field(id, ".metadata.uid")
}

func (s *scene) hasField(id, path, want string) {
	s.t.Helper()
	s.equal(path+" of "+id, s.field(id, path), want)
}

func (s *scene) hasValue(configMap, want string) {
	s.t.Helper()
	s.hasField("ConfigMap/"+configMap, ".data.value", want)
}

// has checks that objects exist and are not being deleted.
func (s *scene) has(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		if obj := s.find(id); obj == nil || obj.GetDeletionTimestamp() != nil {
			s.t.Errorf("%s should exist", id)
		}
	}
}

// lacks checks that objects do not exist or are being deleted.
func (s *scene) lacks(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		if obj := s.find(id); obj != nil && obj.GetDeletionTimestamp() == nil {
			s.t.Errorf("%s should not exist", id)
		}
	}
}

func (s *scene) awaitGone(id string) {
	s.t.Helper()
	s.Eventually(id+" to go", func() bool { return s.find(id) == nil })
}

// edit sends a merge patch, given as YAML, as someone other than Helm or davit.
func (s *scene) edit(id, patch string) {
	s.t.Helper()
	resource, name := s.locate(id)
	body, err := yaml.YAMLToJSON([]byte(patch))
	s.must(err)
	_, err = resource.Patch(s.t.Context(), name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: "someone"})
	s.must(err)
}

func (s *scene) remove(id string) {
	s.t.Helper()
	resource, name := s.locate(id)
	s.must(resource.Delete(s.t.Context(), name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}

// put applies a template that needs no rendering, as someone other than Helm or davit.
func (s *scene) put(template string) {
	s.t.Helper()
	s.must(s.tryPut(template, metav1.ApplyOptions{FieldManager: "someone", Force: true}))
}

func (s *scene) tryPut(template string, options metav1.ApplyOptions) error {
	s.t.Helper()
	obj := &unstructured.Unstructured{}
	s.must(yaml.Unmarshal([]byte(template), obj))
	resource, name := s.locate(obj.GetKind() + "/" + obj.GetName())
	_, err := resource.Apply(s.t.Context(), name, obj, options)
	return err
}

// define applies the CRD of Widgets, and waits until discovery lists exactly these versions of it.
func (s *scene) define(versions string) {
	s.t.Helper()
	s.put(s.widgetCRD(versions, "size"))
	s.Eventually("discovery to list the versions "+versions, func() bool {
		_, lists, _ := s.Clientset.Discovery().ServerGroupsAndResources() // other groups may be down
		listed := map[string]bool{}
		for _, list := range lists {
			listed[list.GroupVersion] = len(list.APIResources) > 0
		}
		for version := range strings.FieldsSeq(versions) {
			if name, unserved := strings.CutPrefix(version, "-"); listed[s.group()+"/"+name] == unserved {
				return false
			}
		}
		return true
	})
}

func (s *scene) crd() string { return "CustomResourceDefinition/" + s.crdName() }
