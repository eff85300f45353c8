package render

import (
	"bytes"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

// dataOf reads the output of a chart whose one object is a map of texts.
func dataOf(t *testing.T, result *Result) map[string]string {
	t.Helper()
	var data map[string]string
	if err := yaml.Unmarshal([]byte(result.Manifest), &data); err != nil {
		t.Fatalf("%v\n%s", err, result.Manifest)
	}
	return data
}

func TestReplayGivesEachFunctionItsResultAgain(t *testing.T) {
	var text strings.Builder
	text.WriteString(`{{ $key := genPrivateKey "ecdsa" }}{{ $ca := genCAWithKey "ca" 1 $key }}`)
	calls := []string{
		`randAlphaNum 20`, `randAlpha 20`, `randAscii 20`, `randNumeric 20`, `randBytes 20`, `randInt 0 1000000000000`,
		`shuffle "abcdefghijklmnopqrstuvwxyz"`, `uuidv4`, `bcrypt "a"`, `htpasswd "a" "b"`, `encryptAES "a" "b"`, `$key`, `$ca.Cert`,
		`(genCA "ca" 1).Key`, `(genSelfSignedCertWithKey "a" nil nil 1 $key).Cert`, `(genSignedCertWithKey "a" nil (list "b") 1 $ca $key).Cert`,
		`now`, `date "15:04:05.000000000" .Release.Time`, `tpl "{{ uuidv4 }}" .`,
	}
	for i, call := range calls {
		text.WriteString("\nk" + strings.Repeat("x", i) + ": {{ " + call + " | toString | b64enc | quote }}")
	}
	req := templateRequest(t, text.String())
	first := mustRender(t, shared, req, nil)
	fresh := dataOf(t, mustRender(t, shared, req, nil))
	for key, value := range dataOf(t, first) {
		if fresh[key] == value {
			t.Errorf("%s gives the same without a replay", calls[len(key)-1])
		}
	}
	req.Replay = first.Generated
	again := mustRender(t, shared, req, nil)
	if again.Manifest != first.Manifest || !bytes.Equal(again.Generated, first.Generated) {
		t.Errorf("the replay differs:\n%s\n%s", first.Manifest, again.Manifest)
	}
}

func TestReplayShiftsNothing(t *testing.T) {
	const helpers = `{{- define "pw" -}}{{ randAlphaNum 16 }}{{- end -}}{{ define "outer" }}{{ include "pw" . }}{{ end }}
{{ define "once" }}{{ if not .Values.made }}{{ $_ := set .Values "made" (encryptAES "k" (include "pw" .)) }}{{ end }}{{ .Values.made }}{{ end }}`
	tests := map[string]struct{ template, before, after string }{
		"a call comes before another": {
			template: "{{ if .Values.on }}new: {{ randAlphaNum 16 | quote }}{{ end }}\nold: {{ randAlphaNum 16 | quote }}", after: "on=true",
		},
		"a helper is included once more": {
			template: "{{ if .Values.on }}new: x{{ include \"outer\" . }}{{ end }}\nold: x{{ include \"outer\" . }}", after: "on=true",
		},
		"a helper is called by template, and in a condition": {
			template: "{{ if .Values.on }}new: x{{ template \"pw\" }}{{ end }}\nold: x{{ template \"pw\" }}\n{{ with include \"pw\" . }}also: x{{ . }}{{ end }}", after: "on=true",
		},
		"a helper that generates once is first asked from elsewhere": {
			template: "{{ if .Values.on }}new: y{{ include \"once\" . }}{{ end }}\nold: x{{ include \"once\" . }}", after: "on=true",
		},
		"a map gains a key": {
			template: "{{ range $k, $v := .Values.users }}\n{{ $k }}: x{{ include \"pw\" . }}{{ end }}", before: "users.old=1", after: "users.old=2,users.new=1",
		},
		"a list gains a text": {
			template: "{{ range .Values.users }}\n{{ . }}: x{{ randAlpha 9 }}{{ end }}", before: "users={old}", after: "users={new,old}",
		},
		"a list gains a named item, and another is edited": {
			template: "{{ range $i, $u := .Values.users }}\n{{ $u.name }}: x{{ randAlpha 9 }}{{ end }}",
			before:   "users[0].name=old", after: "users[0].name=new,users[1].name=old,users[1].admin=true",
		},
		"a loop is left early": {
			template: "{{ range until 3 }}{{ if and $.Values.on (uuidv4) }}{{ if . }}{{ break }}{{ end }}{{ continue }}{{ end }}{{ end }}{{ if .Values.on }}new: a{{ end }}\nold: {{ uuidv4 }}",
			after:    "on=true",
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			chart := files{"templates/_helpers.tpl": helpers, "templates/t.yaml": tt.template}.chart().write(t)
			render := func(values string, replay []byte) *Result {
				req := requestFor(t, chart, set(values))
				req.Replay = replay
				return mustRender(t, shared, req, nil)
			}
			first := render(tt.before, nil)
			second := render(tt.after, first.Generated)
			before, after := dataOf(t, first), dataOf(t, second)
			for key, value := range before {
				if after[key] != value {
					t.Errorf("%s was %q and is %q", key, value, after[key])
				}
			}
			if after["new"] == "" || after["new"] == after["old"] {
				t.Errorf("the new call gave %q beside %q", after["new"], after["old"])
			}
			back := render(tt.before, second.Generated)
			if forth := render(tt.after, back.Generated); back.Manifest != first.Manifest || forth.Manifest != second.Manifest {
				t.Errorf("going back and forth gives\n%s%s, want\n%s%s", back.Manifest, forth.Manifest, first.Manifest, second.Manifest)
			}
		})
	}
}

func TestALoopsNewItemDoesNotInheritFromOneThatLeft(t *testing.T) {
	chart := files{"templates/t.yaml": "{{ range .Values.users }}password: x{{ randAlpha 16 }}{{ end }}"}.chart().write(t)
	first := mustRender(t, shared, requestFor(t, chart, set("users={ann}")), nil)
	req := requestFor(t, chart, set("users={bob}"))
	req.Replay = first.Generated
	if second := mustRender(t, shared, req, nil); second.Manifest == first.Manifest {
		t.Errorf("both have %s", first.Manifest)
	}
}

func TestACertificateFollowsItsArgumentsAndKeepsItsAuthority(t *testing.T) {
	chart := files{"templates/t.yaml": `{{ $ca := genCA "ca" 1 }}
ca: {{ $ca.Cert | b64enc }}
cert: {{ (genSignedCert .Values.host nil nil 1 $ca).Cert | b64enc }}`}.chart().write(t)
	first := mustRender(t, shared, requestFor(t, chart, set("host=a")), nil)
	req := requestFor(t, chart, set("host=b"))
	req.Replay = first.Generated
	before, after := dataOf(t, first), dataOf(t, mustRender(t, shared, req, nil))
	if before["ca"] != after["ca"] || before["cert"] == after["cert"] {
		t.Errorf("the same authority: %t, the same certificate: %t", before["ca"] == after["ca"], before["cert"] == after["cert"])
	}
}

func TestAChartThatGeneratesNothingHasNoRecord(t *testing.T) {
	result := mustRender(t, shared, templateRequest(t, `a: {{ keys (dict "c" 1 "a" 1 "d" 1 "b" 1) | join "" }}`), nil)
	if result.Generated != nil || dataOf(t, result)["a"] != "abcd" {
		t.Errorf("got %q and %s", result.Generated, result.Manifest)
	}
}
