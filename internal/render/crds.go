package render

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/render/yamltext"
	"github.com/davit-io/davit/internal/textfile"
)

// A header is what names a document of crds/.
type header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	// Spec has a known shape only in a CustomResourceDefinition.
	Spec  json.RawMessage   `json:"spec"`
	Items []json.RawMessage `json:"items"`
}

type definitionSpec struct {
	Group string `json:"group"`
	Scope string `json:"scope"`
	Names struct {
		Kind   string `json:"kind"`
		Plural string `json:"plural"`
	} `json:"names"`
	// Version is the only version of some v1beta1 definitions.
	Version  string `json:"version"`
	Versions []struct {
		Name   string `json:"name"`
		Served bool   `json:"served"`
	} `json:"versions"`
}

// readCRDs returns the documents in crds/ of the chart and of its subcharts.
func readCRDs(chart *chartv2.Chart) ([]CRD, *Error) {
	var (
		crds    []CRD
		aliases textfile.Aliases
	)
	for _, file := range chart.CRDObjects() {
		source := filepath.ToSlash(file.Filename)
		for _, doc := range yamltext.Documents(yamltext.Stream(string(file.File.Data))) {
			// The schemas are first parsed by the operator, where no limit on memory holds.
			if err := aliases.Count(doc.Text); err != nil {
				return nil, errorf(LimitExceeded, "%s: %v", source, err)
			}
			found, fault := readCRDDocument(source, doc.Text)
			if fault != nil {
				return nil, errorf(InvalidYAML, "%s: line %d: %s", source, doc.LinesBefore+fault.Line, fault.Reason)
			}
			crds = append(crds, found...)
		}
	}
	return crds, nil
}

func readCRDDocument(source, text string) ([]CRD, *yamltext.Fault) {
	brief := withoutSchemas(text)
	head, err := parseHeader(brief)
	if err != nil || (head != nil && head.isList()) || textfile.MayHaveAlias(brief) {
		// A list's items need their schemas, and a schema may define an anchor, or define it anew.
		head, err = parseHeader(text)
	}
	if err != nil {
		fault := yamltext.Explain(text, func(text string) error { _, err := parseHeader(text); return err })
		return nil, &fault
	}
	if head == nil {
		return nil, nil
	}
	return head.describe(source, strings.TrimPrefix(text, "---\n"))
}

// parseHeader returns nil for a document of nothing but comments.
func parseHeader(text string) (*header, error) {
	var head *header
	err := yaml.Unmarshal([]byte(text), &head)
	return head, err
}

func (h *header) isList() bool { return strings.HasSuffix(h.Kind, "List") && h.Metadata.Name == "" }

func (h *header) describe(source, text string) ([]CRD, *yamltext.Fault) {
	if h.isList() {
		var crds []CRD
		for _, item := range h.Items {
			found, fault := readCRDDocument(source, string(item)+"\n")
			if fault != nil {
				return nil, &yamltext.Fault{Line: 1, Reason: "an item of the list: " + fault.Reason}
			}
			crds = append(crds, found...)
		}
		return crds, nil
	}
	if slices.Contains([]string{h.APIVersion, h.Kind, h.Metadata.Name}, "") {
		return nil, &yamltext.Fault{Line: 1, Reason: "the document needs apiVersion, kind and metadata.name"}
	}
	crd := CRD{Source: source, Text: text, APIVersion: h.APIVersion, Kind: h.Kind, Name: h.Metadata.Name, Namespace: h.Metadata.Namespace}
	if h.Kind == "CustomResourceDefinition" && strings.HasPrefix(h.APIVersion, "apiextensions.k8s.io/") {
		var spec definitionSpec
		if json.Unmarshal(h.Spec, &spec) != nil || spec.Group == "" || spec.Names.Kind == "" {
			return nil, &yamltext.Fault{Line: 1, Reason: "CustomResourceDefinition " + crd.Name + " needs a spec with group, names and a list of versions"}
		}
		crd.Defines = spec.definition()
	}
	return []CRD{crd}, nil
}

func (s definitionSpec) definition() *Definition {
	d := &Definition{Group: s.Group, Kind: s.Names.Kind, Plural: s.Names.Plural, Namespaced: s.Scope != "Cluster"}
	for _, version := range s.Versions {
		if version.Served {
			d.Versions = append(d.Versions, version.Name)
		}
	}
	if len(s.Versions) == 0 && s.Version != "" {
		d.Versions = []string{s.Version}
	}
	return d
}

// withoutSchemas drops the lines nested under each openAPIV3Schema key. They
// are nearly all of a definition, and parsing them only to learn its names
// would take longer than the rest of a render.
func withoutSchemas(text string) string {
	var kept strings.Builder
	schemaIndent := -1
	for line := range strings.Lines(text) {
		indent := 0
		for indent < len(line) && line[indent] == ' ' {
			indent++
		}
		content := line[indent:]
		if schemaIndent >= 0 && (indent > schemaIndent || content == "\n" || strings.HasPrefix(content, "#")) {
			continue
		}
		schemaIndent = -1
		if strings.TrimSpace(content) == "openAPIV3Schema:" {
			schemaIndent = indent
		}
		kept.WriteString(line)
	}
	return kept.String()
}
