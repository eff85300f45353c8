package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/davit-io/davit/internal/render/yamltext"
)

var errNotMap = errors.New("values must be a map of keys to values")

func loadJSON(text string) (map[string]any, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var own map[string]any
	err := json.Unmarshal([]byte(text), &own)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: invalid JSON", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"))
	}
	if err != nil {
		return nil, errNotMap
	}
	return own, nil
}

func loadYAML(raw string) (map[string]any, error) {
	merged, aliased := map[string]any{}, 0
	for _, doc := range yamltext.Documents(yamltext.Decode(raw)) {
		if aliased += aliasedSize(doc.Text); aliased > MaxSize {
			return nil, fmt.Errorf("its YAML aliases expand past the limit of %d MiB", MaxSize>>20)
		}
		own, err := load(doc.Text)
		if err != nil {
			fault := yamltext.Explain(doc.Text, func(text string) error { _, err := load(text); return err })
			return nil, fmt.Errorf("line %d: %s", doc.LinesBefore+fault.Line, fault.Reason)
		}
		merged = loader.MergeMaps(merged, own)
	}
	return merged, nil
}

func load(text string) (map[string]any, error) {
	return loader.LoadValues(strings.NewReader(text))
}

// aliasedSize returns about how many bytes aliases add to a document. The YAML
// library bounds the number of aliased nodes, but not the length of their text.
func aliasedSize(doc string) int {
	var root yamlv3.Node
	if !strings.Contains(doc, "&") || !strings.Contains(doc, "*") || yamlv3.Unmarshal([]byte(doc), &root) != nil {
		return 0
	}
	added, anchored := 0, map[*yamlv3.Node]int{}
	var measure func(*yamlv3.Node) int
	measure = func(n *yamlv3.Node) int {
		if n.Kind == yamlv3.AliasNode {
			added = min(added+anchored[n.Alias], MaxSize+1)
			return anchored[n.Alias]
		}
		size := 1 + len(n.Value)
		for _, child := range n.Content {
			size = min(size+measure(child), MaxSize+1)
		}
		if n.Anchor != "" {
			anchored[n] = size
		}
		return size
	}
	measure(&root)
	return added
}
