package render

import (
	"strings"

	"github.com/davit-io/davit/internal/render/postrender"
)

// postRender changes documents whose heads are parsed. Each keeps its source.
func postRender(docs []*document, req Request, warn *warnings) ([]*document, *Error) {
	if req.PostRender == nil && !req.Release.Elsewhere {
		return docs, nil
	}
	// The manifest ends each of its documents with a line break, which may be the end of a string. A hook gets none.
	texts := make([]string, len(docs))
	for i, doc := range docs {
		texts[i] = doc.text + doc.ending()
	}
	target := postrender.Target{Namespace: req.Release.Namespace, Spell: req.Release.Elsewhere, Newer: req.Capabilities.newer()}
	results, warnings, err := postrender.Apply(req.PostRender, target, texts)
	if err != nil {
		return nil, errorf(InvalidPatch, "%v", err)
	}
	for _, warning := range warnings {
		warn.add("%s", warning)
	}
	var all, changed []*document
	for i, doc := range docs {
		for _, text := range results[i] {
			if text != texts[i] {
				doc = &document{source: doc.source, text: text}
				changed = append(changed, doc)
			}
			all = append(all, doc)
		}
	}
	parseHeads(changed)
	for _, doc := range changed {
		if doc.invalid {
			return nil, errorf(InvalidPatch, "after postRender, %s", doc.failure(true).Message)
		}
		doc.text = strings.TrimSuffix(doc.text, doc.ending())
	}
	return all, nil
}

func (d *document) ending() string {
	if _, isHook := d.hookEvents(); isHook {
		return ""
	}
	return "\n"
}
