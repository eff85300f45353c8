package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/test/e2e/harness"
)

// A releaseView sees a release through `helm get` and the API server, with none of davit's code.
type releaseView struct {
	t    *testing.T
	env  *harness.Env
	pods *harness.PodWatch

	// documents are those of the newest revision, hooks included.
	documents []renderedDocument
	// known has each object of every revision that was read, with all the fields that it ever had.
	known map[string]renderedDocument
	// mayOutlast has the hooks and the objects marked keep.
	mayOutlast map[string]bool
}

func newReleaseView(t *testing.T, e *harness.Env) *releaseView {
	return &releaseView{t: t, env: e, pods: e.WatchPods(), known: map[string]renderedDocument{}, mayOutlast: map[string]bool{}}
}

// flatFields maps the path of each scalar in an object to its value.
type flatFields map[string]any

// A renderedDocument is one document of a manifest.
type renderedDocument struct {
	// id is the template's path and the document's place in it. Unlike a name, it is never random.
	id     string
	text   string
	object unstructured.Unstructured
	fields flatFields
}

var documentStart = regexp.MustCompile(`(?m)^---\n# Source: `)

func splitManifest(t *testing.T, manifest, namespace string) []renderedDocument {
	t.Helper()
	var documents []renderedDocument
	count := map[string]int{}
	for _, part := range documentStart.Split(manifest, -1)[1:] {
		source, text, _ := strings.Cut(part, "\n")
		count[source]++
		doc := renderedDocument{id: fmt.Sprint(source, "#", count[source]), text: strings.ReplaceAll(text, namespace, "NAMESPACE")}
		if err := yaml.Unmarshal([]byte(text), &doc.object.Object); err != nil {
			t.Fatalf("%s: %v", doc.id, err)
		}
		doc.fields = flatten(doc.object.Object, namespace)
		documents = append(documents, doc)
	}
	return documents
}

func flatten(object map[string]any, namespace string) flatFields {
	fields := flatFields{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				walk(path+"/"+key, item)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprint(path, "/", i), item)
			}
		case nil: // sets nothing
		case string:
			fields[path] = strings.ReplaceAll(value, namespace, "NAMESPACE")
		default:
			fields[path] = value
		}
	}
	walk("", object)
	return fields
}

// randomFields lists, for each document, the fields in which two of Helm's own renderings differ.
func randomFields(t *testing.T, e *harness.Env, command []string) map[string][]string {
	random := map[string][]string{}
	first, second := splitManifest(t, e.Helm(command...), e.Namespace), splitManifest(t, e.Helm(command...), e.Namespace)
	for i, doc := range first {
		for path, value := range doc.fields {
			if second[i].fields[path] != value {
				random[doc.id] = append(random[doc.id], path)
			}
		}
	}
	return random
}

// read takes in the newest revision, if there is one.
func (v *releaseView) read() {
	v.documents = nil
	if len(v.env.History(interopRelease)) == 0 {
		return
	}
	v.documents = splitManifest(v.t, v.env.Helm("get", "manifest", interopRelease)+v.env.Helm("get", "hooks", interopRelease), v.env.Namespace)
	for _, doc := range v.documents {
		annotations := doc.object.GetAnnotations()
		v.mayOutlast[doc.id] = annotations["helm.sh/hook"] != "" || annotations["helm.sh/resource-policy"] == "keep"
		doc.fields = maps.Clone(doc.fields)
		maps.Copy(doc.fields, v.known[doc.id].fields)
		v.known[doc.id] = doc
	}
}

// live reads the known objects that exist, but for Jobs with a TTL, which come and go with the clock.
func (v *releaseView) live() map[string]flatFields {
	objects := map[string]flatFields{}
	for id, doc := range v.known {
		if _, expires := doc.fields["/spec/ttlSecondsAfterFinished"]; expires || doc.object.GetName() == "" {
			continue
		}
		live, key := &unstructured.Unstructured{}, client.ObjectKeyFromObject(&doc.object)
		live.SetGroupVersionKind(doc.object.GroupVersionKind())
		if key.Namespace == "" {
			key.Namespace = v.env.Namespace
		}
		switch err := v.env.Client.Get(v.t.Context(), key, live); {
		case apierrors.IsNotFound(err) || meta.IsNoMatchError(err):
		case err != nil:
			v.t.Fatal(err)
		case live.GetDeletionTimestamp() == nil:
			live.SetManagedFields(nil)
			objects[id] = flatten(live.Object, v.env.Namespace)
		}
	}
	return objects
}

// compare returns the differences from another view that has been read.
func (v *releaseView) compare(other *releaseView, random map[string][]string) map[string]string {
	v.read()
	diffs := map[string]string{
		"the manifest and hooks differ": cmp.Diff(v.rendering(random), other.rendering(random)),
		"the live objects differ":       cmp.Diff(v.chartFields(random), other.chartFields(random)),
		"the histories differ":          cmp.Diff(v.env.History(interopRelease), other.env.History(interopRelease)),
		"the hooks that ran differ":     cmp.Diff(v.pods.Hooks(), other.pods.Hooks()),
	}
	if len(v.documents) > 0 {
		for _, what := range []string{"notes", "values"} {
			diffs["the "+what+" differ"] = cmp.Diff(v.get(what), other.get(what))
		}
	}
	maps.DeleteFunc(diffs, func(_, diff string) bool { return diff == "" })
	return diffs
}

func (v *releaseView) get(what string) string {
	return strings.ReplaceAll(v.env.Helm("get", what, interopRelease), v.env.Namespace, "NAMESPACE")
}

// rendering gives each document's exact text, in order. Of one with random values, it gives all the other fields.
func (v *releaseView) rendering(random map[string][]string) []any {
	var all []any
	for _, doc := range v.documents {
		if len(random[doc.id]) == 0 {
			all = append(all, doc.id, doc.text)
		} else {
			all = append(all, doc.id, withoutValues(doc.fields, random[doc.id]))
		}
	}
	return all
}

// chartFields gives the live value of each field that the chart has ever set, and of Helm's ownership metadata.
func (v *releaseView) chartFields(random map[string][]string) map[string]flatFields {
	objects := v.live()
	for id, object := range objects {
		maps.DeleteFunc(object, func(path string, _ any) bool {
			_, set := v.known[id].fields[path]
			return !set && !strings.HasPrefix(path, "/metadata/annotations/meta.helm.sh/") && path != "/metadata/labels/app.kubernetes.io/managed-by"
		})
		objects[id] = withoutValues(object, random[id])
	}
	return objects
}

func withoutValues(fields flatFields, paths []string) flatFields {
	fields = maps.Clone(fields)
	for _, path := range paths {
		if _, ok := fields[path]; ok {
			fields[path] = "random"
		}
	}
	return fields
}
