package render

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"sigs.k8s.io/yaml"

	"github.com/davit-io/davit/internal/render/yamltext"
)

// A document is one part of a template's output.
type document struct {
	source, text string
	linesBefore  int

	head    releaseutil.SimpleHead
	invalid bool
}

// assemble gives the manifest and the hooks that Helm's SortManifests would.
// That function splits with a regular expression and parses one document after
// another, which is most of the time of a chart with CRDs among its templates.
func assemble(files map[string]string, templated bool, warn *warnings) (string, []*releasev1.Hook, *Error) {
	var docs []*document
	for _, source := range slices.Sorted(maps.Keys(files)) {
		docs = append(docs, split(source, files[source])...)
	}
	parseHeads(docs)
	if i := slices.IndexFunc(docs, func(d *document) bool { return d.invalid }); i >= 0 {
		return "", nil, docs[i].failure(templated)
	}
	slices.SortStableFunc(docs, func(a, b *document) int { return compareKinds(a.head.Kind, b.head.Kind) })

	var (
		parts []string
		hooks []*releasev1.Hook
	)
	for _, doc := range docs {
		events, isHook := doc.hookEvents()
		if !isHook {
			parts = append(parts, "---\n# Source: ", doc.source, "\n", doc.text, "\n")
		} else if hook := doc.hook(); hook != nil {
			hooks = append(hooks, hook)
		} else {
			warn.add("%s: %s %s is left out, because %s: %q names an unknown event", doc.source, doc.head.Kind, doc.head.Metadata.Name, releasev1.HookAnnotation, events)
		}
	}
	return strings.Join(parts, ""), hooks, nil
}

// split cuts at every "---" that starts a line, even where text follows it.
func split(source, output string) []*document {
	trimmed := strings.TrimLeftFunc(output, unicode.IsSpace)
	skipped := strings.Count(output[:len(output)-len(trimmed)], "\n")
	var docs []*document
	for _, part := range yamltext.Documents(trimmed) {
		text := strings.TrimLeftFunc(strings.TrimPrefix(part.Text, "---"), unicode.IsSpace)
		if text != "" {
			blank := strings.Count(part.Text[:len(part.Text)-len(text)], "\n")
			docs = append(docs, &document{source: source, text: text, linesBefore: skipped + part.LinesBefore + blank})
		}
	}
	return docs
}

func parseHeads(docs []*document) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Largest first, so that no processor is left with a long one at the end.
	for _, doc := range slices.SortedFunc(slices.Values(docs), func(a, b *document) int { return cmp.Compare(len(b.text), len(a.text)) }) {
		group.Go(func() error {
			doc.invalid = yaml.Unmarshal([]byte(doc.text), &doc.head) != nil
			return nil
		})
	}
	_ = group.Wait() // Each document keeps its own outcome.
}

func (d *document) failure(templated bool) *Error {
	fault := yamltext.Explain(d.text, func(text string) error { return yaml.Unmarshal([]byte(text), &releaseutil.SimpleHead{}) })
	if templated {
		return errorf(InvalidYAML, "%s: line %d of its output: %s", d.source, d.linesBefore+fault.Line, fault.Reason)
	}
	return errorf(InvalidYAML, "%s: line %d: %s", d.source, d.linesBefore+fault.Line, fault.Reason)
}

// compareKinds gives Helm's install order, with other kinds last, by name.
func compareKinds(a, b string) int {
	rank := func(kind string) int {
		if i := slices.Index(releaseutil.InstallOrder, kind); i >= 0 {
			return i
		}
		return len(releaseutil.InstallOrder)
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
}

func (d *document) hookEvents() (string, bool) {
	if d.head.Metadata == nil {
		return "", false
	}
	events, ok := d.head.Metadata.Annotations[releasev1.HookAnnotation]
	return events, ok
}

// hook has Helm read the annotations. It returns nil if Helm drops the hook.
func (d *document) hook() *releasev1.Hook {
	hooks, _, err := releaseutil.SortManifests(map[string]string{"hook": d.text}, nil, nil)
	if err != nil || len(hooks) == 0 {
		return nil
	}
	hooks[0].Path, hooks[0].Manifest = d.source, d.text
	return hooks[0]
}
