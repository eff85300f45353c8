package secret

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
)

const credentials = `{"password": "hunter22", "pin": "zq", "port": 5432, "big": 12345678901234567890, "million": 1000000,
	"price": 1.50, "half": 0.5, "zero": 0, "none": null, "user name": "u", "tls": {"on": true}}`

func render(template string) (Content, error) {
	return Shape(Format{Template: template}, instance, []byte(credentials))
}

func TestTemplate(t *testing.T) {
	const template = `apiVersion: v1
kind: Secret
type: example.com/db
metadata:
  labels: {plan: {{ .instance.plan }}}
  annotations:
    tags: {{ .instance.tags }}
data: {A: {{ b64enc .credentials.password }}, PORT: eA==}
stringData:
  PORT: &port 5432
  SAME: *port
  HEX: 0x10
  NO: no
  EMPTY:
  FILE: |
    {{- range list 1 2 }}
    {{ . }}
    {{- end }}
  RAW: {{ ` + "`a\nb`" + ` | quote }}
`
	want := Content{
		Type: "example.com/db", Labels: map[string]string{"plan": "small"}, Annotations: map[string]string{"tags": "sql,eu"},
		Data: map[string][]byte{
			"A": []byte("hunter22"), "PORT": []byte("5432"), "SAME": []byte("5432"), "HEX": []byte("0x10"),
			"NO": []byte("no"), "EMPTY": {}, "FILE": []byte("1\n2\n"), "RAW": []byte("a\nb"),
		},
	}
	for name, text := range map[string]string{
		"scalars are taken as they stand":           template,
		"CRLF and a byte-order mark change nothing": "\ufeff" + strings.ReplaceAll(template, "\n", "\r\n"),
		"empty documents around it change nothing":  "---\n" + template + "---\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := render(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("Shape() = %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestTemplateActions(t *testing.T) {
	tests := map[string]struct{ action, want string }{
		"numbers print with their digits": {`{{.big}} {{.million}} {{.price}} {{.half}}`, "12345678901234567890 1000000 1.50 0.5"},
		"JSON keeps them both ways":       {`{{list .big .price | toJson | mustFromJson | toJson}}`, "[12345678901234567890,1.50]"},
		"numbers can be computed with":    {`{{add .port 1}} {{int .price}} {{mulf .price 2}} {{repeat (add1 .zero | int) "x"}}`, "5433 1 3 x"},
		"numbers of any types compare":    {`{{eq .port 1 5432.0}} {{eq .price 1.5}} {{lt .half 1}} {{gt .big .port}} {{ne .zero 0}}`, "true true true true false"},
		"other values compare as in Go":   {`{{eq .pin "x"}} {{le "a" "b"}} {{eq .tls.on true}} {{eq .none nil}} {{eq .tls nil}}`, "false true true true false"},
		"printf takes any number":         {`{{printf "%.0f %05d %d %.1f %v" .port .port .big .price .price}} {{printf "%*d" 2 1}}`, "5432 05432 12345678901234567890 1.5 1.50  1"},
		"zero and null are empty":         {`{{default "a" .zero}}{{.none | default "b"}}{{if .zero}}c{{end}}{{add .none 1}}`, "ab1"},
		"names are untouched":             {`{{index . "user name"}}`, "u"},
		"keys and values are sorted":      {`{{$d := dict "c" 3 "a" 1 "b" 2}}{{keys $d}}{{values $d}}`, "[a b c][1 2 3]"},
		"dicts can be set and merged":     {`{{$d := dict}}{{$_ := set $d "a" 1}}{{$_ = mustMerge $d (dict "a" 2 "b" $d)}}{{toJson $d}}`, `{"a":1,"b":{"a":1}}`},
		"loops and definitions work":      {`{{range $i, $n := until 9}}{{if eq $n 3}}{{break}}{{end}}{{block "n" $i}}<{{.}}>{{end}}{{end}}`, "<0><1><2>"},
		"a long loop is within the limit": {`{{$n := 0}}{{range 10000}}{{$n = add $n 1}}{{template "e"}}{{end}}{{$n}}`, "10000"},
		"methods can be called":           {`{{(toDate "2006" "2020").Format "06"}} {{(semver "1.2.3").Minor}}`, "20 2"},
		"patterns work":                   {`{{regexReplaceAll "([a-z]+)2" .password "$1-"}} {{regexSplit "," "a,b" -1}}`, "hunter-2 [a b]"},
		"sized functions work":            {`{{seq 1 2 5}} {{untilStep 4 0 -2}} {{len (randAlpha 64)}} {{splitList "," "a,b" | join "-"}}`, "1 3 5 [4 2] 64 a-b"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := render(`{{define "e"}}{{end}}stringData: {v: '{{with .credentials}}` + tt.action + `{{end}}'}`)
			if err != nil || string(got.Data["v"]) != tt.want {
				t.Errorf("Shape() = %q, %v; want %q", got.Data["v"], err, tt.want)
			}
		})
	}
}

func TestLibrary(t *testing.T) {
	for _, name := range strings.Fields(arithmetic + allowed + " mustToJson mustRegexMatch mustDateModify mustPush") {
		if _, ok := library()[name]; !ok {
			t.Errorf("%s is missing", name)
		}
	}
	for _, name := range strings.Fields("env expandenv getHostByName osBase typeOf kindIs genCA bcrypt encryptAES randBytes " + stepFunc) {
		_, err := render("{{" + name + "}}")
		wantError(t, err, `line 1: function "`+name+`" not defined`)
	}
}

func TestTemplateErrors(t *testing.T) {
	const password = "{{.credentials.password}}"
	tests := map[string]struct{ template, want string }{
		"a missing key is named":           {"\n\n{{.credentials.nope}}", `secretTemplate: line 3: map has no entry for key "nope"`},
		"a syntax error has its line":      {"\n{{if}}", "line 2: missing value for if"},
		"a wrong type is named":            {"{{upper .credentials.port}}", "wrong type for value; expected string; got int"},
		"a missing definition is named":    {`{{template "x"}}`, `template "x" not defined`},
		"fail shows its text":              {`{{fail (printf "plan %s lacks\nTLS: sorry!" .instance.plan)}}`, "line 1: fail: plan small lacks TLS: sorry!"},
		"fail masks a credential":          {`{{fail (print "bad password=" .credentials.password)}}`, "fail: bad password=***"},
		"fail masks a short one":           {`{{fail (print "bad pin " .credentials.pin)}}`, "fail: bad pin ***"},
		"fail masks a changed one":         {`{{$p := .credentials.password}}{{fail (cat "bad" (upper $p) (trunc 4 $p) (b64enc $p))}}`, "fail: bad ***"},
		"fail masks one set in the input":  {`{{$_ := set .instance "a" .credentials.pin}}{{fail .instance.a}}`, "fail: ***"},
		"a function's error is not quoted": {`{{mustToDate "2006" .credentials.password}}`, "mustToDate cannot work with its arguments"},
		"nor is its panic":                 {`{{urlParse (print ":" .credentials.password)}}`, "urlParse cannot work with its arguments"},
		"nor is an index":                  {`{{index (list) .credentials.port}}`, "index cannot work with its arguments"},
		"nor is a pattern":                 {`{{regexFind (print "(" .credentials.password) ""}}`, "a regular expression is not valid"},
		"nor is what range refuses":        {"{{range .credentials.password}}{{end}}", "range can't iterate over this value"},
		"nor is what eq refuses":           {"{{eq .credentials .credentials}}", "cannot be compared"},
		"broken YAML gives a line":         {"stringData:\n  a: b\n  c: d: " + password, "line 3 of its output is not valid YAML"},
		"an unknown alias is not quoted":   {"stringData: {a: *" + password + "}", "its output is not valid YAML"},
		"a password is not taken as a tag": {"stringData:\n  a: !" + password, `line 2 of its output: "a" must be text`},
		"a mapping is no value":            {"stringData:\n  a: {{toJson .credentials}}", `"a" must be text; pipe values through quote`},
		"bare text is no Secret":           {password, "the Secret must be a mapping"},
		"two documents are refused":        {"type: a\n---\ntype: b", "a second YAML document"},
		"a merge key is refused":           {"stringData: {<<: {a: b}}", "merge key is not supported"},
		"another kind is refused":          {"apiVersion: v1\nkind: " + password, "must be v1 and Secret"},
		"a kind needs its version":         {"kind: Secret", "must be v1 and Secret"},
		"a name is refused":                {"metadata: {name: a}", `metadata may not have the field "name"`},
		"a misspelt field is refused":      {"stringdata: {}", `may not have the field "stringdata"`},
		"data must be Base64":              {"data: {a: " + password + "!}", `"a" under data is not Base64`},
		"an illegal key is named":          {"stringData: {a/b: c}", `"a/b" is no legal key`},
		"unless it is a credential":        {"stringData: {a/{{.credentials.pin}}: c}", `"***" is no legal key`},
		"a label's value is not shown":     {"metadata: {labels: {a: -" + password + "}}", `label "a" has no legal value`},
		"a label's name is checked":        {"metadata: {labels: {a b: c}}", `"a b" is no legal name of a label`},
		"an annotation's name is checked":  {"metadata: {annotations: {/" + password + ": c}}", "no legal name of an annotation"},
		"annotations have a limit":         {`metadata: {annotations: {a: {{repeat 300000 "x"}}}}`, "larger than 256 KiB"},
		"a type's keys are required":       {"type: kubernetes.io/tls", `needs the key "tls.crt"`},
		"a Docker configuration is JSON":   {"type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: " + password + "}", "needs a JSON object"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := render(tt.template)
			wantError(t, err, tt.want)
		})
	}
}

func TestTemplateLimits(t *testing.T) {
	const long = `{{$s := repeat 100000 "a"}}`
	tests := map[string]struct {
		template string
		want     error
	}{
		"nested loops end":               {`{{range 1000000000}}{{range 1000000000}}{{end}}{{end}}`, errSteps},
		"recursion ends":                 {`{{define "a"}}{{template "a"}}{{end}}{{template "a"}}`, errCalls},
		"recursion that branches ends":   {`{{define "a"}}{{with .}}{{template "a" sub . 1}}{{template "a" sub . 1}}{{end}}{{end}}{{template "a" 60}}`, errSteps},
		"deep nesting is refused":        {strings.Repeat("{{if 1}}", 500) + strings.Repeat("{{end}}", 500), errNested},
		"output is capped":               {long + `{{range 11}}{{$s}}{{end}}`, errOutput},
		"repeat is bounded":              {`{{repeat 1000000000 "x"}}`, errValue},
		"until is bounded":               {`{{until -1000000000}}`, errValue},
		"seq is bounded":                 {`{{seq 1 1 1000000000}}`, errValue},
		"untilStep cannot overflow":      {`{{untilStep 0 9223372036854775807 9223372036854775806}}`, errValue},
		"randAlpha is bounded":           {`{{randAlpha 1000000000}}`, errWork},
		"indent is bounded":              {`{{nindent 100000 (repeat 100000 "\n")}}`, errValue},
		"a width is bounded":             {`{{printf "%999999999d" 1}}`, errValue},
		"a width for each item is too":   {`{{printf "%*d" 999999 (until 10000)}}`, errValue},
		"a repeated argument is bounded": {long + `{{printf (repeat 100000 "%[1]s") $s}}`, errValue},
		"replace is bounded":             {long + `{{replace "" $s $s}}`, errValue},
		"join is bounded":                {long + `{{join $s (until 50000)}}`, errValue},
		"wrapWith is bounded":            {long + `{{wrapWith 1 $s $s}}`, errValue},
		"a replacement is bounded":       {long + `{{mustRegexReplaceAll "a" $s $s}}`, errValue},
		"a slow search is bounded":       {long + `{{regexFindAll "a*b|a" $s -1}}`, errWork},
		"a large pattern is bounded":     {long + `{{regexMatch "(a?){1000}b" $s}}`, errWork},
		"uniq is bounded":                {`{{uniq (until 100000)}}`, errWork},
		"a string cannot double":         {`{{$s := "x"}}{{range 99}}{{$s = print $s $s}}{{end}}`, errValue},
		"nor through an escaper":         {`{{$s := "\\"}}{{range 99}}{{$s = js $s}}{{end}}`, errValue},
		"nor through a method":           {`{{$s := "1"}}{{range 99}}{{$s = (toDate "1" "11").Format $s}}{{end}}`, errValue},
		"a list cannot double":           {`{{$l := list 1}}{{range 99}}{{$l = concat $l $l}}{{end}}`, errValue},
		"nor by sharing its halves":      {`{{$l := list 1}}{{range 99}}{{$l = list $l $l}}{{end}}`, errValue},
		"nor grow after it is made":      {long + `{{$d := dict}}{{$l := list $d}}{{range 12}}{{$l = concat $l $l}}{{end}}{{$_ := set $d "a" $s}}{{$l}}`, errValue},
		"a dict cannot contain itself":   {`{{$d := dict}}{{$_ := set $d "d" $d}}{{toJson $d}}{{$d}}`, errDeep},
		"many large values are refused":  {long + `{{range 10000}}{{$_ := upper $s}}{{end}}`, errWork},
		"aliases cannot multiply a text": {long + "stringData:\n  a: &a {{$s}}\n{{range 10000}}  k{{.}}: *a\n{{end}}", errSecretSize},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			before := runtime.NumGoroutine()
			_, err := render(tt.template)
			// On a starved machine the clock may be first.
			if err == nil || !strings.HasSuffix(err.Error(), tt.want.Error()) && !strings.HasSuffix(err.Error(), errTime.Error()) {
				t.Errorf("error = %v, want %v", err, tt.want)
			}
			if after := runtime.NumGoroutine(); after > before {
				t.Errorf("%d goroutines are left", after-before)
			}
		})
	}
}
