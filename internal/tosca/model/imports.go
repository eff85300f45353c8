package model

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/davit-io/davit/internal/tosca/csar"
	"github.com/davit-io/davit/internal/tosca/document"
)

var (
	knownVersion = regexp.MustCompile(`^(alien_dsl_.*|tosca_simple_yaml_1_[0-3](_0(_wd03)?)?|(yorc|janus)_tosca_simple_yaml_1_0)$`)
	builtInEntry = regexp.MustCompile(`^(tosca-normative-types|alien-base-types|docker-types|org\.alien4cloud\.kubernetes\.api|yorc-.*)$`)
)

// An importer reads the entry file and all that it imports, each once.
type importer struct {
	archive *csar.Archive
	parser  document.Parser
	parsed  map[string]*document.Node
	queue   []string
	queued  map[string]bool
	// catalogue holds the files by template name, once an import asks for one.
	catalogue  map[string][]string
	unreadable error
}

// readFiles returns the entry file first, and the others by their distance from it.
func readFiles(archive *csar.Archive, warnings *document.Warnings) ([]*document.Node, error) {
	im := &importer{
		archive: archive,
		parser:  document.Parser{Warnings: warnings},
		parsed:  map[string]*document.Node{},
		queue:   []string{archive.Entry()},
		queued:  map[string]bool{archive.Entry(): true},
	}
	var files []*document.Node
	for len(files) < len(im.queue) {
		name := im.queue[len(files)]
		file, err := im.parse(name)
		if err != nil {
			return nil, err
		}
		if err := checkVersion(file); err != nil {
			return nil, err
		}
		files = append(files, file)
		for _, item := range file.Get("imports").AsList() {
			target, err := im.resolve(name, item)
			if err != nil {
				return nil, err
			}
			if target != "" && !im.queued[target] {
				im.queued[target], im.queue = true, append(im.queue, target)
			}
		}
	}
	return files, nil
}

func (im *importer) parse(name string) (*document.Node, error) {
	if file := im.parsed[name]; file != nil {
		return file, nil
	}
	data, _ := im.archive.File(name)
	file, err := im.parser.Parse(name, data)
	im.parsed[name] = file
	return file, err
}

func checkVersion(file *document.Node) error {
	version := file.Get("tosca_definitions_version")
	if version == nil {
		return file.Errorf("tosca_definitions_version is missing: this is not a TOSCA file")
	}
	if !knownVersion.MatchString(version.Text()) {
		return version.Errorf("%s is not supported: davit reads alien_dsl_*, tosca_simple_yaml_1_0 to 1_3 and yorc_tosca_simple_yaml_1_0", version)
	}
	return nil
}

// resolve finds the file that an item of imports names. Built-in types have none.
func (im *importer) resolve(from string, item *document.Node) (string, error) {
	value := importValue(item)
	text := strings.ReplaceAll(strings.TrimSpace(value.Text()), `\`, "/")
	target := path.Join(path.Dir(from), text)
	_, found := im.archive.File(target)
	name, version, versioned := strings.Cut(text, ":")
	switch {
	case item.IsNull() || (strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")):
		return "", nil
	case text == "":
		return "", item.Errorf("an import must be a path, {file: path} or {label: path}")
	case strings.Contains(text, "://"):
		return "", value.Errorf("davit fetches nothing from a URL: put %s in the archive and import it by its path", path.Base(text))
	case path.IsAbs(text) || target == ".." || strings.HasPrefix(target, "../"):
		return "", value.Errorf("the import %s leaves the archive", text)
	case found:
		return target, nil
	case versioned:
		return im.fromCatalogue(value, name, version)
	case value != item && text[0] >= '0' && text[0] <= '9' && !csar.IsDefinitions(text):
		// "name: version", typed with a space.
		return im.fromCatalogue(value, value.Key(), text)
	case !csar.IsDefinitions(text):
		return "", value.Errorf("cannot import %s: its name must end in .yaml, .yml, .json or .tosca", text)
	}
	return "", value.Errorf("the archive has no file %s%s", target, im.hint())
}

func importValue(item *document.Node) *document.Node {
	if file := item.Get("file"); file != nil {
		return file
	}
	if entries := item.Entries(); len(entries) > 0 {
		if file := entries[0].Get("file"); file != nil {
			return file
		}
		return entries[0]
	}
	return item
}

func (im *importer) hint() string {
	if len(im.archive.Paths()) == 1 {
		return ": give the folder or the zip that holds both files"
	}
	return ""
}

func (im *importer) fromCatalogue(at *document.Node, name, version string) (string, error) {
	if builtInEntry.MatchString(name) {
		return "", nil
	}
	if im.catalogue == nil {
		im.index()
	}
	files := im.catalogue[name]
	switch exact := slices.IndexFunc(files, func(file string) bool { return metadata(im.parsed[file], "template_version") == version }); {
	case exact >= 0:
		return files[exact], nil
	case len(files) > 0:
		return files[0], nil
	case im.unreadable != nil:
		return "", at.Errorf("no file in the archive has the template_name %s, unless it is this one: %v", name, im.unreadable)
	}
	return "", at.Errorf("no file in the archive has the template_name %s, and it is not built in%s", name, im.hint())
}

func (im *importer) index() {
	im.catalogue = map[string][]string{}
	for _, name := range im.archive.Paths() {
		// A file that nobody imports may be anything.
		file, err := im.parse(name)
		if err != nil && im.unreadable == nil {
			im.unreadable = err
		}
		if template := metadata(file, "template_name"); template != "" {
			im.catalogue[template] = append(im.catalogue[template], name)
		}
	}
}

func metadata(file *document.Node, key string) string {
	if value := file.Get("metadata").Get(key); value != nil {
		return value.Text()
	}
	return file.Get(key).Text()
}
