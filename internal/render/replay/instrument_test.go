package replay

import (
	"strings"
	"testing"
	"text/template"
)

func execute(text string, instrumented bool) (string, error) {
	record, _ := Open(nil)
	session := record.Session("")
	if instrumented {
		text = session.Instrument("t", text)
	}
	parsed, err := template.New("t").Funcs(session.Funcs()).Parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, map[string]any{"list": []any{"a", nil, 1}, "map": map[string]any{"k": "v"}, "now": "field"})
	return out.String(), err
}

func FuzzInstrumentingChangesNoOutput(f *testing.F) {
	for _, seed := range []string{
		"a \n {{- randInt 1 2 -}} \n b {{ randInt 1 2 }} c {{randInt 1 2}}",
		"a {{-3}} {{- /* }} range \" */ -}} b {{/* end */}}",
		"{{ printf \"}}\\\" %d %c\" (randInt 1 2) '}' }} {{ print `{{ end \\` (randInt 1 2) }}",
		"{{ range $i, $e := .list -}}\n {{ $i }}{{ if $e }}{{ continue }}{{ end }}!\n{{- else -}} none {{ end -}} z",
		"{{range $k,$v:=.map}}{{$k}}{{$v}}{{end}}{{ range .none }}x{{ else }} y {{ end }}{{ range 2 }}{{ break }}{{ end }}",
		"{{ if not (randInt 1 2) }} a {{- else if randInt 1 2 -}} b {{ else }} c {{- end }} {{ .now }}",
		"{{ $x := randInt 1 2 }}{{ with $x }}{{ . }}{{ else with 2 }}{{ end }}{{ $x }}",
		"{{ define \"d\" }}\r\n{{- range . }}{{ . }}{{ end -}}\r\n{{ end }} {{- template \"d\" .list }} {{ block \"b\" . -}} x {{- end }}",
		"{{ range", "{{ end }}", "{{ \"", "{{/*", "{{}}", "{{{ now }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want, wantErr := execute(text, false)
		if again, _ := execute(text, false); again != want {
			t.Skip("it prints something random")
		}
		if got, err := execute(text, true); (err == nil) != (wantErr == nil) || err == nil && got != want {
			t.Errorf("%q gives %q, %v; want %q, %v", text, got, err, want, wantErr)
		}
	})
}
