package render

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/davit-io/davit/internal/textfile/textfiletest"
)

func TestTemplatesReachNoFileOrName(t *testing.T) {
	outside := strconv.Quote(filepath.Join(files{"secret.txt": "hunter2"}.write(t), "secret.txt"))
	for _, call := range []string{".Files.Get " + outside, `getHostByName "localhost"`, `tpl "{{ getHostByName \"localhost\" }}" .`} {
		if got := printed(t, shared, templateRequest(t, "v: '{{ "+call+" }}'"), nil); got != "v: ''" {
			t.Errorf("%s gives %s", call, got)
		}
	}
	_, err := shared.Render(t.Context(), templateRequest(t, `{{ expandenv "$HOME" }}`), nil)
	wantError(t, err, TemplateFailed, `function "expandenv" not defined`)
}

func TestAliasesAddUp(t *testing.T) {
	half := textfiletest.Aliased(5)
	object := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n" + half
	tests := map[string]struct {
		// others is within the limit, until last is added with the text.
		others     files
		last, text string
	}{
		"in all CRDs":                 {files{"crds/a.yaml": widgetCRD + half}, "crds/b.yaml", widgetCRD + half},
		"in all templates' output":    {files{"templates/a.yaml": object}, "templates/b.yaml", object},
		"in the values of all charts": {files{"charts/db/Chart.yaml": chartYAML("db", ""), "charts/db/values.yaml": half}, "values.yaml", half},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			chart := tt.others.chart()
			mustRender(t, shared, requestFor(t, chart.write(t)), nil)
			chart[tt.last] = tt.text
			_, err := shared.Render(t.Context(), requestFor(t, chart.write(t)), nil)
			wantError(t, err, LimitExceeded, tt.last+": YAML aliases expand past the limit")
		})
	}
}
