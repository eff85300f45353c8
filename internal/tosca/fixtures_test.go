package tosca_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/tosca"
	"github.com/davit-io/davit/internal/tosca/toscatest"
)

var update = flag.Bool("update", false, "rewrite testdata/*.golden")

func TestFixtures(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			got, path := toscatest.Describe(fixture(t, name)), "testdata/"+name+".golden"
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			equal(t, path, got, string(must(os.ReadFile(path))))
		})
	}
}

func TestAServerAcceptsEveryObject(t *testing.T) {
	archives := map[string][]byte{"autoscaler": []byte(autoscaled)}
	for _, name := range fixtures {
		archives[name] = stored("testdata/" + name)
	}
	for name := range deployableSamples {
		if dir, err := sandboxtest.FindSamples("tosca/" + name); err == nil {
			archives[name] = stored(dir)
		}
	}
	c := must(client.New(sandboxtest.Shared(t).RESTConfig(), client.Options{}))
	namespace := sandboxtest.Namespace(t)
	for name, archive := range archives {
		t.Run(name, func(t *testing.T) {
			topology := compile(t, archive, tosca.Options{ID: "_" + strings.Repeat("Long_", 20), Namespace: namespace})
			live := deployed(t, topology)
			objects := must(topology.RenderShared(live)).Objects
			for _, node := range topology.Nodes {
				if !node.Idle {
					objects = append(objects, must(topology.Render(node.Name, live)).Objects...)
				}
			}
			for _, object := range objects {
				if err := c.Create(t.Context(), object, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	same := func(s string) string { return s }
	tests := map[string]struct {
		name, text func(string) string
		extra      map[string]string
	}{
		"with a byte order mark": {name: same, text: func(s string) string { return "\ufeff" + s }},
		"with CRLF":              {name: same, text: strings.NewReplacer("\n", "\r\n").Replace},
		"with no last newline":   {name: same, text: strings.TrimSpace},
		"with a document end":    {name: same, text: func(s string) string { return s + "---\n# the end\n" }},
		"in UTF-16": {name: same, text: func(s string) string {
			var out []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		}},
		"zipped by the Finder": {
			name: func(s string) string { return "My App/" + s }, text: same,
			extra: map[string]string{"__MACOSX/My App/._topology.yaml": "\x00\x05", ".DS_Store": "", "My App/": ""},
		},
		"zipped on Windows":    {name: func(s string) string { return `app\` + strings.ReplaceAll(s, "/", `\`) }, text: same},
		"zipped from ./":       {name: func(s string) string { return "./" + s }, text: same},
		"beside other files":   {name: same, text: same, extra: map[string]string{".gitlab-ci.yml": "a: b", "README.md": "", "docs/broken.yaml": "{{"}},
		"with a meta file too": {name: same, text: same, extra: map[string]string{"TOSCA-Metadata/TOSCA.meta": "CSAR-Version: 1.1\r\n"}},
	}
	for _, fixtureName := range fixtures {
		archive, want := must(tosca.ReadArchive("testdata/"+fixtureName)), toscatest.Describe(fixture(t, fixtureName))
		for name, tt := range tests {
			t.Run(fixtureName+" "+name, func(t *testing.T) {
				files := map[string]string{}
				for name, text := range tt.extra {
					files[name] = text
				}
				for _, path := range archive.Paths() {
					data, _ := archive.File(path)
					files[tt.name(path)] = tt.text(string(data))
				}
				equal(t, "result", toscatest.Describe(compile(t, zipped(files), tosca.Options{})), want)
			})
		}
	}
}
