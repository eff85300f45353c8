// Package postrender changes rendered objects with Kustomize's library.
//
// It uses Kustomize's filters and not its build, which would refuse two hooks of one name, and lose which
// template each object came from. Objects may hold passwords, so no error of this package quotes one.
package postrender

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
)

// Encode gives the stored form, which render.Request takes, or nil if nothing would change.
// It is hashed, so it must never change.
func Encode(post *v1alpha1.PostRender) []byte {
	if post == nil || len(post.Patches)+len(post.CommonLabels) == 0 && post.TrackingLabel.Key == "" && !post.Tidy {
		return nil
	}
	data, _ := json.Marshal(post) // Strings always marshal.
	return data
}

// Check finds what is wrong with a postRender whatever the objects.
func Check(post *v1alpha1.PostRender) error {
	if post == nil {
		return nil
	}
	_, err := parsePatches(post.Patches)
	if err != nil {
		return err
	}
	return checkLabels("commonLabels", post.CommonLabels)
}

// An object is one of a document, which has several if it is a List.
type object struct {
	// Unstructured is nil once the object is deleted.
	*unstructured.Unstructured
	changed bool
}

// A Target is where the objects go.
type Target struct {
	// Namespace is that of the objects which name none.
	Namespace string
	// Spell writes it into them. Whoever applies a cluster-scoped one drops it again.
	Spell bool
	// Newer means that the cluster is newer than the Kubernetes that davit was built with.
	Newer bool
}

// Apply takes the stored form of a postRender, or nil, and the YAML documents of a release. For each
// document it returns what takes its place: itself if nothing changes it, and otherwise its remaining objects.
func Apply(stored []byte, target Target, documents []string) (results [][]string, warnings []string, err error) {
	var post v1alpha1.PostRender
	if stored != nil && json.Unmarshal(stored, &post) != nil {
		return nil, nil, errors.New("the copy of postRender is damaged")
	}
	patches, err := parsePatches(post.Patches)
	if err != nil {
		return nil, nil, err
	}
	var all []*object
	objects := make([][]*object, len(documents))
	for i, text := range documents {
		// What is no object stays as it is, for the step that can say why.
		if docs, err := manifest.Parse("", text); err == nil {
			for _, doc := range docs {
				objects[i] = append(objects[i], &object{Unstructured: doc.Unstructured})
			}
		}
		all = append(all, objects[i]...)
	}
	for _, p := range patches {
		switch matched, err := p.apply(all, target.Namespace); {
		case err != nil:
			return nil, nil, err
		case !matched:
			warnings = append(warnings, p.name+" matches no object")
		}
	}
	if err := addLabels(all, post.CommonLabels); err != nil {
		return nil, nil, err
	}
	if err := addTrackingLabel(all, post.TrackingLabel); err != nil {
		return nil, nil, err
	}
	if post.Tidy {
		warnings = append(warnings, tidy(all, target.Newer)...)
	}
	target.spell(all)
	results = make([][]string, len(documents))
	for i := range documents {
		if results[i], err = write(documents[i], objects[i]); err != nil {
			return nil, nil, err
		}
	}
	return results, warnings, nil
}

func (t Target) spell(objects []*object) {
	for _, o := range objects {
		if t.Spell && o.Unstructured != nil && o.GetNamespace() == "" {
			o.SetNamespace(t.Namespace)
			o.changed = true
		}
	}
}

func write(original string, objects []*object) ([]string, error) {
	changed := false
	for _, o := range objects {
		changed = changed || o.changed
	}
	if !changed {
		return []string{original}, nil
	}
	var texts []string
	for _, o := range objects {
		if o.Unstructured == nil {
			continue
		}
		text, err := yamlv2.Marshal(o.Object)
		if err != nil {
			return nil, fmt.Errorf("postRender: %s cannot be written as YAML", o)
		}
		texts = append(texts, string(text))
	}
	return texts, nil
}

func (o *object) String() string { return o.GetKind() + " " + o.GetName() }

// toNode goes through a parsed object, because Kustomize reads YAML 1.2 and Kubernetes reads 1.1, in which "yes" is true.
func toNode(fields map[string]any) (*kyaml.RNode, error) {
	text, err := yamlv2.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return kyaml.Parse(string(text))
}

// filter passes the object through one of Kustomize's filters.
func (o *object) filter(f kio.Filter) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it does not fit the object's structure")
		}
	}()
	node, err := toNode(o.Object)
	if err != nil {
		return err
	}
	nodes, err := f.Filter([]*kyaml.RNode{node})
	if err != nil {
		return err
	}
	if len(nodes) == 0 || nodes[0].IsNilOrEmpty() {
		o.Unstructured, o.changed = nil, true
		return nil
	}
	data, err := nodes[0].MarshalJSON()
	if err != nil {
		return err
	}
	var fields map[string]any
	if err := kjson.Unmarshal(data, &fields); err != nil {
		return err
	}
	o.Object, o.changed = fields, o.changed || !reflect.DeepEqual(o.Object, fields)
	return nil
}

// brief drops what the library's messages print of an object, which follows a line break or these words.
func brief(err error) string {
	text, _, _ := strings.Cut(err.Error(), "\n")
	for _, sign := range []string{"node contents", "\"", "`", "'{", "map[", "&{"} {
		text, _, _ = strings.Cut(text, sign)
	}
	return strings.TrimRight(text, " :,")
}
