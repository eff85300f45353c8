package manifest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

func TestParse(t *testing.T) {
	tests := map[string]struct {
		text string
		want []string
	}{
		"comments and blanks are nothing": {"---\n# nothing\n---\n\n---\n" + configMap, []string{"start ConfigMap a"}},
		"a source holds until the next":   {"---\n# Source: x.yaml\n" + configMap + "---\n" + configMap, []string{"x.yaml ConfigMap a", "x.yaml ConfigMap a"}},
		"CRLF":                            {strings.ReplaceAll("---\n# Source: x.yaml\n"+configMap+"---\n"+configMap, "\n", "\r\n"), []string{"x.yaml ConfigMap a", "x.yaml ConfigMap a"}},
		"a List is flattened":             {"apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: Secret, metadata: {name: s}}]", []string{"start Secret s"}},
		"a typed list lends its kind":     {"apiVersion: v1\nkind: SecretList\nitems: [{metadata: {name: s}}]", []string{"start Secret s"}},
		"an empty List":                   {"apiVersion: v1\nkind: List\nitems:\n", nil},
		"a kind that only ends in List":   {"apiVersion: x.test/v1\nkind: AllowList\nmetadata: {name: l}\nitems: [a]", []string{"start AllowList l"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			docs, err := Parse("start", tt.text)
			var got []string
			for _, doc := range docs {
				got = append(got, doc.Source+" "+doc.GetKind()+" "+doc.GetName())
			}
			if err != nil || !slices.Equal(got, tt.want) {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"just text":                                                         "not a Kubernetes object",
		"apiVersion: v1\nmetadata: {name: a}":                               "no kind",
		"kind: Secret\nmetadata: {name: a}":                                 "apiVersion",
		"apiVersion: v1\nkind: Secret":                                      "no metadata.name",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: 123}":               "quote it",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: ../a}":              "does not allow",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: a, labels: {v: 1}}": `"v" in metadata.labels`,
	} {
		_, err := Parse("x.yaml", text)
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Source != "x.yaml" || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an Error with %q", text, err, want)
		}
	}
}

func bind(t *testing.T, anyVersion bool, text string) ([]Object, []string, error) {
	t.Helper()
	docs, err := Parse("x.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return Binder{API: (&kube.API{}).With(kube.Secrets, kube.Namespaces, kube.CRDs, kube.Jobs), Namespace: "shop", AnyVersion: anyVersion}.Bind(docs)
}

func TestBindOrdersWhatAChartDefinesBeforeItsUse(t *testing.T) {
	objects, warnings, err := bind(t, false, `
{apiVersion: x.test/v1, kind: Gadget, metadata: {name: g, namespace: ignored}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: other}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s}, type: first}
---
{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop}, type: second}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.x.test}
spec: {group: x.test, scope: Cluster, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true}]}
`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, obj := range slices.Concat(ApplyOrder(objects)...) {
		got = append(got, obj.String())
	}
	if want := []string{"CustomResourceDefinition gadgets.x.test", "Secret shop/s", "Job other/j", "Gadget g"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if objects[2].Content.Object["type"] != "second" || len(warnings) != 1 {
		t.Errorf("of two Secrets with one name, got %v and warnings %q; want the later, and one warning", objects[2].Content, warnings)
	}
}

func TestARemovedVersionIsOnlyForStoredManifests(t *testing.T) {
	const old = "{apiVersion: batch/v1beta1, kind: Job, metadata: {name: j}}"
	if _, _, err := bind(t, false, old); !errors.Is(err, kube.ErrUnknownKind) {
		t.Errorf("a new manifest: got %v, want ErrUnknownKind", err)
	}
	objects, warnings, err := bind(t, true, old)
	if err != nil || objects[0].Content.GetAPIVersion() != "batch/v1" || len(warnings) != 1 {
		t.Errorf("a stored manifest: got %v, %q, %v; want batch/v1 and a warning", objects, warnings, err)
	}
}

func TestCustomResourcesGoBeforeTheirController(t *testing.T) {
	want := []v1alpha1.InventoryEntry{
		{ObjectRef: v1alpha1.ObjectRef{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"}},
		{ObjectRef: v1alpha1.ObjectRef{Group: "x.test", Kind: "Deployment"}},
		{ObjectRef: v1alpha1.ObjectRef{Group: "apps", Kind: "Deployment"}},
		{ObjectRef: v1alpha1.ObjectRef{Kind: "PersistentVolumeClaim"}},
		{ObjectRef: v1alpha1.ObjectRef{Kind: "Namespace"}},
	}
	reversed := slices.Clone(want)
	slices.Reverse(reversed)
	if got := DeleteOrder(reversed); len(got) != len(want) || !slices.Equal(slices.Concat(got...), want) {
		t.Errorf("got %v, want %v, each in a tier of its own", got, want)
	}
}
