package textfile

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxAliased is about the most bytes that aliases may add to the documents of one input.
const MaxAliased = 8 << 20

// ErrAliases means that an input has passed MaxAliased.
var ErrAliases = fmt.Errorf("YAML aliases expand past the limit of %d MiB", MaxAliased>>20)

// Aliases adds up what aliases add to documents. The YAML library bounds the number
// of aliased nodes but not their length, so 100 KB can grow to a gigabyte as JSON.
type Aliases struct{ added int }

// CheckAliases is for an input of one document.
func CheckAliases(doc string) error { return new(Aliases).Count(doc) }

// Count takes a document before it is parsed. It leaves faults of syntax to the parser.
func (a *Aliases) Count(doc string) error {
	if strings.Contains(doc, "&") && MayHaveAlias(Decode(doc)) {
		var root yaml.Node
		if yaml.Unmarshal([]byte(doc), &root) == nil {
			a.measure(&root, map[*yaml.Node]int{})
		}
	}
	if a.added > MaxAliased {
		return ErrAliases
	}
	return nil
}

// measure returns a node's size with its aliases expanded.
func (a *Aliases) measure(n *yaml.Node, anchored map[*yaml.Node]int) int {
	if n.Kind == yaml.AliasNode {
		a.added = min(a.added+anchored[n.Alias], MaxAliased+1)
		return anchored[n.Alias]
	}
	size := 1 + len(n.Value)
	for _, child := range n.Content {
		size = min(size+a.measure(child, anchored), MaxAliased+1)
	}
	if n.Anchor != "" {
		anchored[n] = size
	}
	return size
}

// MayHaveAlias is false only if no alias in a document names an anchor there.
// It spares most documents a second parse: a script's && and a rule's * share no name.
func MayHaveAlias(doc string) bool {
	anchors := map[string]bool{}
	for rest := range strings.SplitSeq(doc, "&") {
		anchors[leadingName(rest)] = true
	}
	_, doc, _ = strings.Cut(doc, "*")
	for rest := range strings.SplitSeq(doc, "*") {
		if name := leadingName(rest); name != "" && anchors[name] {
			return true
		}
	}
	return false
}

func leadingName(text string) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text[:len(text)-len(strings.TrimLeft(text, letters))]
}
