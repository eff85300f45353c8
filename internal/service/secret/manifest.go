package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
)

const quoteAdvice = "pipe values through quote"

var yamlLine = regexp.MustCompile(`^yaml: (line \d+):`)

// readManifest reads a template's output. It walks the nodes itself, so that a scalar is taken as its text stands.
func readManifest(output []byte, public *censor) (Content, error) {
	root, err := soleDocument(output)
	if err != nil {
		return Content{}, err
	}
	r := reader{public: public}
	// A Secret that is immutable could not be rotated or repaired, so that field is passed over.
	top := r.fields(root, "the Secret", "apiVersion", "kind", "metadata", "type", "data", "stringData", "immutable")
	metadata := r.fields(top["metadata"], "metadata", "labels", "annotations")
	version, kind := r.text(top["apiVersion"], "apiVersion"), r.text(top["kind"], "kind")
	if version+kind != "" && (version != "v1" || kind != "Secret") {
		r.fail(root, "apiVersion and kind must be v1 and Secret, or both be absent")
	}
	content := Content{
		Type:        cmp.Or(corev1.SecretType(r.text(top["type"], "type")), corev1.SecretTypeOpaque),
		Labels:      r.texts(metadata["labels"], "labels"),
		Annotations: r.texts(metadata["annotations"], "annotations"),
		Data:        map[string][]byte{},
	}
	encoded := r.texts(top["data"], "data")
	for _, key := range slices.Sorted(maps.Keys(encoded)) {
		if content.Data[key], err = base64.StdEncoding.DecodeString(encoded[key]); err != nil {
			r.fail(top["data"], "%q under data is not Base64; pipe it through b64enc, or use stringData", public.text(key))
			break
		}
	}
	for key, text := range r.texts(top["stringData"], "stringData") {
		content.Data[key] = []byte(text)
	}
	return content, r.err
}

// soleDocument gives nil if there is none. Of the parser's errors only the line is kept, since some quote the text.
func soleDocument(output []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(output)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			where := "its output"
			if match := yamlLine.FindStringSubmatch(err.Error()); match != nil {
				where = match[1] + " of " + where
			}
			return nil, fmt.Errorf("%s is not valid YAML; check the indentation, and %s", where, quoteAdvice)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d of its output: a second YAML document starts, and there must be only one", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

func isNull(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

// A reader keeps its first error, and reads nothing after it.
type reader struct {
	public *censor
	size   int
	err    error
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d of its output: %s", node.Line, fmt.Sprintf(format, args...))
	}
}

// fields reads a mapping, whose keys may be any unless some are given. Of two equal keys the last wins.
func (r *reader) fields(node *yaml.Node, name string, only ...string) map[string]*yaml.Node {
	if isNull(node) || r.err != nil {
		return nil
	}
	if node = cmp.Or(node.Alias, node); node.Kind != yaml.MappingNode {
		r.fail(node, "%s must be a mapping", name)
		return nil
	}
	fields := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := r.text(pair[0], "key")
		if pair[0].ShortTag() == "!!merge" {
			r.fail(pair[0], "YAML's merge key is not supported")
		} else if r.err == nil && len(only) > 0 && !slices.Contains(only, key) {
			r.fail(pair[0], "%s may not have the field %q, only %s", name, r.public.text(key), strings.Join(only, ", "))
		}
		fields[key] = pair[1]
	}
	return fields
}

func (r *reader) texts(node *yaml.Node, name string) map[string]string {
	fields := r.fields(node, name)
	if len(fields) == 0 {
		return nil
	}
	texts := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		texts[key] = r.text(fields[key], key)
	}
	return texts
}

func (r *reader) text(node *yaml.Node, name string) string {
	if node == nil || r.err != nil {
		return ""
	}
	// An unquoted password that starts with ! would pass for a tag, and be lost.
	node = cmp.Or(node.Alias, node)
	if node.Kind != yaml.ScalarNode || node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str" {
		r.fail(node, "%q must be text; %s", r.public.text(name), quoteAdvice)
	}
	// Aliases can repeat a long text without end.
	if r.size += len(node.Value); r.size > maxValue {
		r.err = errSecretSize
	}
	return node.Value
}
