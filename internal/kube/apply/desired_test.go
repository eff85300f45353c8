package apply

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/manifest"
)

var web = Owner{Release: types.NamespacedName{Namespace: "shop", Name: "web"}, Instance: "uid"}

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), &obj.Object); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestDesired(t *testing.T) {
	tests := map[string]struct{ kind, ignore, chart, live, want string }{
		"the chart wins":                       {chart: "spec: {a: new}", live: "spec: {a: old}", want: "spec: {a: new}"},
		"an ignored field keeps its value":     {ignore: "/spec/a", chart: "spec: {a: new, b: new}", live: "spec: {a: old, b: old}", want: "spec: {a: old, b: new}"},
		"an ignored field gets a first value":  {ignore: "/spec/a", chart: "spec: {a: new}", live: "spec: {a: ''}", want: "spec: {a: new}"},
		"a key with a slash":                   {ignore: "/spec/a~1b", chart: "spec: {a/b: new}", live: "spec: {a/b: old}", want: "spec: {a/b: old}"},
		"list items are matched by their name": {ignore: "/hooks/*/ca", chart: "hooks: [{name: a}, {name: b}]", live: "hooks: [{name: b, ca: x}]", want: "hooks: [{name: a}, {name: b, ca: x}]"},
		"stringData is folded into data":       {kind: "Secret", chart: "{stringData: {a: x}, data: {a: old, b: eQ==}}", live: "{}", want: "data: {a: eA==, b: eQ==}"},
		"a number is left for the server":      {kind: "Secret", chart: "stringData: {a: 1}", live: "{}", want: "{stringData: {a: 1}, data: {}}"},
		"aggregated rules stay":                {kind: "ClusterRole", chart: "{aggregationRule: {}, rules: []}", live: "rules: [x]", want: "{aggregationRule: {}, rules: [x]}"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			a := &Applier{Owner: web}
			if tt.ignore != "" {
				a.Ignore = []v1alpha1.FieldRule{{Paths: []string{tt.ignore}}}
			}
			obj := manifest.Object{Address: kube.Address{ObjectRef: v1alpha1.ObjectRef{Kind: tt.kind, Name: "x"}}, Content: object(t, tt.chart)}
			got := a.Desired(obj, object(t, tt.live))
			if !web.Stamped(obj.ObjectRef, got) {
				t.Error("it lacks the release's metadata")
			}
			delete(got.Object, "metadata")
			if diff := cmp.Diff(object(t, tt.want), got); diff != "" {
				t.Error(diff)
			}
			if diff := cmp.Diff(object(t, tt.chart), obj.Content); diff != "" {
				t.Errorf("the manifest's object was altered:\n%s", diff)
			}
		})
	}
}

func TestACopyUnderAnotherNameIsNotStamped(t *testing.T) {
	obj := &metav1.ObjectMeta{}
	web.mark(v1alpha1.ObjectRef{Kind: "Secret", Name: "a"}, obj)
	if web.Stamped(v1alpha1.ObjectRef{Kind: "Secret", Name: "a-backup"}, obj) {
		t.Error("a user's copy would be collected")
	}
}

func TestFateOf(t *testing.T) {
	live := func(release, policy string) *metav1.PartialObjectMetadata {
		annotations := map[string]string{nameAnnotation: release, namespaceAnnotation: "shop", policyAnnotation: policy}
		return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}}
	}
	tests := map[string]struct {
		keep bool
		live *metav1.PartialObjectMetadata
		want Fate
	}{
		"ours":                    {live: live("web", ""), want: Delete},
		"absent":                  {want: Gone},
		"another release's now":   {live: live("other", ""), want: Gone},
		"kept by the manifest":    {keep: true, live: live("web", ""), want: Leave},
		"kept on the live object": {live: live("web", " Keep"), want: Leave},
	}
	for name, tt := range tests {
		if got := web.FateOf(v1alpha1.InventoryEntry{Keep: tt.keep}, tt.live); got != tt.want {
			t.Errorf("%s: FateOf() = %v, want %v", name, got, tt.want)
		}
	}
}
