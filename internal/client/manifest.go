package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/render/yamltext"
	"github.com/davit-io/davit/internal/textfile"
)

// commandManager is the field manager of what davit's commands write.
const commandManager = "davit"

// ParseManifest reads the objects of a file as kubectl would. No error quotes a value.
func ParseManifest(name string, data []byte) ([]*unstructured.Unstructured, error) {
	var (
		objects []*unstructured.Unstructured
		aliases textfile.Aliases
	)
	for _, doc := range yamltext.Documents(yamltext.Stream(string(data))) {
		if err := aliases.Count(doc.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if checkYAML(doc.Text) != nil {
			fault := yamltext.Explain(doc.Text, checkYAML)
			return nil, fmt.Errorf("%s: line %d: %s", name, doc.LinesBefore+fault.Line, fault.Reason)
		}
		parsed, err := manifest.Parse(name, doc.Text)
		if malformed, ok := errors.AsType[*manifest.Error](err); ok {
			err = malformed.Err
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", name, doc.LinesBefore+1, err)
		}
		for _, object := range parsed {
			objects = append(objects, object.Unstructured)
		}
	}
	return objects, nil
}

// checkYAML finds the faults that are told by their line.
func checkYAML(doc string) error {
	if _, err := manifest.Split("", doc); err != nil {
		return err
	}
	_, err := yaml.YAMLToJSON([]byte(doc))
	return err
}

// An objectID names an object on the hub.
type objectID struct {
	Kind string
	Key
}

func idOf(object ctrlclient.Object) objectID {
	return objectID{kindName(object), ctrlclient.ObjectKeyFromObject(object)}
}

func (id objectID) String() string { return id.Kind + " " + id.Key.String() }

// A manifestObject is an object of a manifest, as it was written and as its type has it.
type manifestObject struct {
	raw    *unstructured.Unstructured
	object ctrlclient.Object
}

// emptyLike gives an object of the same type.
func emptyLike(object ctrlclient.Object) ctrlclient.Object {
	return reflect.New(reflect.TypeOf(object).Elem()).Interface().(ctrlclient.Object)
}

// previewedKinds are those of a manifest that bear on a release.
var previewedKinds = []string{"Instance", "Rollout", "Bundle", "Profile", "Config", "ConfigTemplate", "ConfigMap", "Secret"}

// readDocuments decodes the objects that bear on a release, and remarks on the others.
func (c *Client) readDocuments(objects []*unstructured.Unstructured) (docs []manifestObject, remarks []string, err error) {
	seen := map[objectID]*unstructured.Unstructured{}
	for _, raw := range objects {
		gvk, id := raw.GroupVersionKind(), objectID{raw.GetKind(), ctrlclient.ObjectKeyFromObject(raw)}
		empty, unknown := c.hub.Scheme().New(gvk)
		switch {
		case unknown != nil && gvk.Group == v1alpha1.GroupVersion.Group:
			return nil, nil, fmt.Errorf("there is no kind %s in %s", gvk.Kind, gvk.GroupVersion())
		case unknown != nil || !slices.Contains(previewedKinds, gvk.Kind):
			remarks = append(remarks, fmt.Sprintf("%s %s (%s) is not previewed", gvk.Kind, raw.GetName(), gvk.GroupVersion()))
			continue
		case raw.Object["sops"] != nil:
			remarks = append(remarks, fmt.Sprintf("%s is encrypted, so the one on the hub stands in for it", id))
			continue
		// Two exports of one chart each have its Secret.
		case seen[id] != nil && reflect.DeepEqual(seen[id], raw):
			continue
		case seen[id] != nil:
			return nil, nil, fmt.Errorf("the manifest has %s twice, and the two differ", id)
		}
		doc := manifestObject{raw, empty.(ctrlclient.Object)}
		if err := cmp.Or(CheckKey(id.Key), decodeStrictly(raw.Object, doc.object)); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", id, err)
		}
		seen[id], docs = raw, append(docs, doc)
	}
	if len(docs) == 0 {
		return nil, nil, errors.New("the manifest has no Instance or Rollout, and nothing that one could name")
	}
	return docs, remarks, nil
}

// decodeStrictly refuses unknown fields. It leaves out a status, as the hub does.
func decodeStrictly(fields map[string]any, into ctrlclient.Object) error {
	fields = maps.Clone(fields)
	delete(fields, "status")
	data, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	unknown, err := strictjson.UnmarshalStrict(data, into)
	if secret, ok := into.(*corev1.Secret); ok {
		err = redact.SecretError(err)
		foldStringData(secret)
	}
	return cmp.Or(err, errors.Join(unknown...))
}

func foldStringData(secret *corev1.Secret) {
	for key, text := range secret.StringData {
		if secret.Data == nil {
			secret.Data = map[string][]byte{}
		}
		secret.Data[key] = []byte(text)
	}
	secret.StringData = nil
}

// appliedTo gives the spec that an apply of the document would leave, and the fields that it
// keeps from the live object, which may be nil. Those are what a command has set and the document does not mention.
func (d manifestObject) appliedTo(live ctrlclient.Object) (spec map[string]any, kept []string) {
	spec, _ = runtime.DeepCopyJSONValue(d.raw.Object["spec"]).(map[string]any)
	if spec == nil {
		spec = map[string]any{}
	}
	if live == nil {
		return spec, nil
	}
	for _, entry := range live.GetManagedFields() {
		var owned map[string]map[string]any
		if entry.Manager == commandManager && entry.Operation == metav1.ManagedFieldsOperationUpdate && entry.FieldsV1 != nil && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) == nil {
			kept = append(kept, keepOwned(spec, specOf(live), owned["f:spec"], "spec")...)
		}
	}
	return spec, kept
}

func keepOwned(spec, live, owned map[string]any, path string) (kept []string) {
	for _, key := range slices.Sorted(maps.Keys(live)) {
		below, isOwned := owned["f:"+key].(map[string]any)
		given, mentioned := spec[key]
		inner, isMap := given.(map[string]any)
		switch {
		case !isOwned || key == "values":
		case !mentioned:
			spec[key] = live[key]
			// A token has had its effect.
			if key != "requests" && key != "retry" {
				kept = append(kept, path+"."+key)
			}
		case isMap:
			was, _ := live[key].(map[string]any)
			kept = append(kept, keepOwned(inner, was, below, path+"."+key)...)
		}
	}
	return kept
}

func specOf(object ctrlclient.Object) map[string]any {
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(object) // the API's types always convert
	spec, _ := fields["spec"].(map[string]any)
	return spec
}

// withSpec gives the live object, or a new one, with another spec. Nothing else of a document bears on a release.
func withSpec(like, live ctrlclient.Object, spec map[string]any) (ctrlclient.Object, error) {
	next := emptyLike(like)
	fields := map[string]any{"metadata": map[string]any{"namespace": like.GetNamespace(), "name": like.GetName()}}
	if live != nil {
		var err error
		if fields, err = runtime.DefaultUnstructuredConverter.ToUnstructured(live); err != nil {
			return nil, err
		}
	}
	fields["spec"] = spec
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, next)
	setKind(next)
	return next, err
}

// changedFields names the fields in which two specs differ.
func changedFields(before, after map[string]any, path string) (changed []string) {
	all := maps.Clone(before)
	if all == nil {
		all = map[string]any{}
	}
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if key == "template" && path == "" {
			was, isSpec := before[key].(map[string]any)
			if now, _ := after[key].(map[string]any); isSpec {
				changed = append(changed, changedFields(was, now, "template.")...)
				continue
			}
		}
		if !equality.Semantic.DeepEqual(before[key], after[key]) {
			changed = append(changed, path+key)
		}
	}
	return changed
}
