package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Limits on what a Parser reads.
const (
	// MaxAliased is the most values that aliases may add to all documents together.
	MaxAliased = 200_000
	// MaxDepth is the most levels of lists and maps.
	MaxDepth = 100
	// A long scalar counts as many values, so that aliases cannot multiply it.
	bytesPerValue = 64
)

// A Parser reads documents that share one allowance for aliases.
type Parser struct {
	// Warnings is told of repeated keys.
	Warnings *Warnings
	// MaxAliased replaces the package's limit, unless it is 0.
	MaxAliased int

	aliased int
	open    map[*yaml.Node]bool
}

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// Parse reads a file of one YAML document, with aliases and merge keys expanded.
func (p *Parser) Parse(file string, data []byte) (*Node, error) {
	root := &Node{file: file, line: 1}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	p.open, p.MaxAliased = map[*yaml.Node]bool{}, cmp.Or(p.MaxAliased, MaxAliased)
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			parts := syntaxError.FindStringSubmatch(err.Error())
			line, _ := strconv.Atoi(parts[1])
			return nil, &Error{File: file, Line: line, Message: "not valid YAML: " + parts[2]}
		}
		if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
			continue
		}
		if !root.IsNull() {
			return nil, &Error{File: file, Line: doc.Line, Message: "a second YAML document starts here, and only one is allowed"}
		}
		if err := p.fill(root, doc.Content[0], 0, nil); err != nil {
			return nil, err
		}
	}
}

// fill gives n the content of from. Within the expansion of an alias, alias is the outermost one.
func (p *Parser) fill(n *Node, from *yaml.Node, depth int, alias *Error) error {
	if from.Kind == yaml.AliasNode {
		if p.open[from.Alias] {
			return n.Errorf("the alias *%s contains itself", from.Value)
		}
		if alias == nil {
			alias = n.fault("the alias *%s expands the documents by over %d values", from.Value, p.MaxAliased)
		}
		from = from.Alias
	}
	if alias != nil {
		if p.aliased += 1 + len(from.Value)/bytesPerValue; p.aliased > p.MaxAliased {
			return alias
		}
	}
	if depth > MaxDepth {
		return &Error{File: n.file, Line: n.line, Message: "values are nested over " + strconv.Itoa(MaxDepth) + " levels deep"}
	}
	if from.Anchor != "" {
		p.open[from] = true
		defer delete(p.open, from)
	}
	switch from.Kind {
	case yaml.MappingNode:
		n.kind = Map
		return p.fillMap(n, from.Content, depth, alias)
	case yaml.SequenceNode:
		n.kind = List
		n.children = make([]*Node, len(from.Content))
		for i, item := range from.Content {
			n.children[i] = &Node{key: "[" + strconv.Itoa(i) + "]", parent: n, file: n.file, line: item.Line}
			if err := p.fill(n.children[i], item, depth+1, alias); err != nil {
				return err
			}
		}
	default:
		if from.Tag != "!!null" {
			n.kind, n.tag, n.text = Scalar, from.Tag, from.Value
		}
	}
	return nil
}

func (p *Parser) fillMap(n *Node, content []*yaml.Node, depth int, alias *Error) error {
	index := make(map[string]int, len(content)/2)
	var merged []*Node
	for i := 0; i+1 < len(content); i += 2 {
		key := content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		entry := &Node{key: key.Value, parent: n, file: n.file, line: content[i].Line}
		if key.Kind != yaml.ScalarNode {
			return n.Errorf("the key on line %d is a list or a map: quote a value that starts with {{", entry.line)
		}
		if err := p.fill(entry, content[i+1], depth+1, alias); err != nil {
			return err
		}
		switch at, repeated := index[entry.key]; {
		case key.Tag == "!!merge":
			merged = append(merged, entry.AsList()...)
		case repeated && n.key == "node_templates":
			// In an update, the objects of the first would be deleted.
			return entry.Errorf("repeats the node on line %d: rename one", n.children[at].line)
		case repeated:
			p.Warnings.Add(entry, "repeats the key on line %d, which is ignored", n.children[at].line)
			n.children[at] = entry
		default:
			index[entry.key] = len(n.children)
			n.children = append(n.children, entry)
		}
	}
	for _, source := range merged {
		if err := source.Expect(Map); err != nil {
			return err
		}
		for _, entry := range source.children {
			if _, set := index[entry.key]; !set {
				index[entry.key], entry.parent = len(n.children), n
				n.children = append(n.children, entry)
			}
		}
	}
	return nil
}
