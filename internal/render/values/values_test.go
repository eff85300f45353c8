package values

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	helmvalues "helm.sh/helm/v4/pkg/cli/values"
	"pgregory.net/rapid"
)

type tree = map[string]any

func file(text string) Layer    { return Layer{Kind: File, Name: "v.yaml", Text: text} }
func set(text string) Layer     { return Layer{Kind: Set, Text: text} }
func one(layers ...Layer) Stack { return Stack{Groups: [][]Layer{layers}} }

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestMerge(t *testing.T) {
	const windows = "a: 1\r\n---\r\nb: |\r\n  é\r\n"
	clean := tree{"a": 1.0, "b": "é\n"}
	tests := map[string]struct {
		stack Stack
		want  tree
	}{
		"nothing":              {Stack{}, tree{}},
		"nothing but comments": {one(file("# a\n---\n# b"), file(""), FromJSON("j", nil), FromJSON("j", []byte("null"))), tree{}},
		"CRLF":                 {one(file(windows)), clean},
		"UTF-8 mark":           {one(file("\ufeff---\r\n" + windows)), clean},
		"UTF-16LE":             {one(file(utf16(unicode.LittleEndian, windows))), clean},
		"UTF-16BE":             {one(file(utf16(unicode.BigEndian, windows))), clean},
		"anchors":              {one(file("a: &a {b: 1}\nc: {<<: *a, d: 2}")), tree{"a": tree{"b": 1.0}, "c": tree{"b": 1.0, "d": 2.0}}},
		"JSON that is no YAML": {one(FromJSON("j", []byte(`{"a":"\ud83d\ude00","b":1,"c":null}`))), tree{"a": "😀", "b": 1.0, "c": nil}},
		"JSON ranks as a file": {one(set("a=set"), FromJSON("j", []byte(`{"a":1,"b":1}`)), file("b: 2")), tree{"a": "set", "b": 2.0}},
		"a later group's file beats an earlier --set": {
			Stack{Groups: [][]Layer{{set("a.b=1,a.c=2,d=3")}, {file("a: {b: new}\nd: null")}}},
			tree{"a": tree{"b": "new", "c": int64(2)}, "d": nil}},
		"a later group replaces a whole list": {
			Stack{Groups: [][]Layer{{file("a: [x, z]")}, {set("a[0]=new")}}}, tree{"a": []any{"new"}}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := tt.stack.Merge()
			if diff := cmp.Diff(tt.want, got); err != nil || diff != "" {
				t.Errorf("error %v, values (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestGroupMergesAsHelmsCommandLine(t *testing.T) {
	layers := []Layer{
		file("a: {b: 1, c: [1, 2]}"), file("a: null\nd: 12345678"), file("a: {b: x}\n---\n# c\n--- # c\na: {e: yes}\n"), file("---\n---\nd: [{b: 1}]"), file("--- d: 1"),
		set("a.b=2,d=12345678"), set("a.c[1]=z"), set("a=null"), set("d={x,y}"), set("d[0].b=true"), set("d"),
		{Kind: SetString, Text: "a.b=3"}, {Kind: SetLiteral, Text: "a.b=x,y=z"}, {Kind: SetJSON, Text: `a.c=[1,null]`}, {Kind: SetJSON, Text: ` {"a":{"b":4}}`},
		{Kind: SetFile, Name: "a.b", Text: "x,y\xff"}, {Kind: SetFile, Name: `d\.e[1]`, Text: ""},
	}
	paths := map[Layer]string{}
	for _, l := range layers {
		paths[l] = filepath.Join(t.TempDir(), "f")
		if err := os.WriteFile(paths[l], []byte(l.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	groups := rapid.SliceOfN(rapid.SampledFrom(layers), 0, 6)
	for seed := range 2000 {
		group := groups.Example(seed)
		flags := map[Kind][]string{}
		for _, l := range group {
			switch l.Kind {
			case File:
				flags[File] = append(flags[File], paths[l])
			case SetFile:
				flags[SetFile] = append(flags[SetFile], l.Name+"="+paths[l])
			default:
				flags[l.Kind] = append(flags[l.Kind], l.Text)
			}
		}
		options := helmvalues.Options{
			ValueFiles: flags[File], Values: flags[Set], StringValues: flags[SetString],
			FileValues: flags[SetFile], JSONValues: flags[SetJSON], LiteralValues: flags[SetLiteral],
		}
		want, wantErr := options.MergeValues(nil)
		got, err := one(group...).Merge()
		if diff := cmp.Diff(want, got); diff != "" || (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: Helm says %v, davit %v; values (-helm +davit):\n%s", group, wantErr, err, diff)
		}
	}
}

func TestErrorsNameThePlaceAndNoValue(t *testing.T) {
	tests := map[string]struct {
		layer Layer
		want  string
	}{
		"syntax in a later document": {file("a: 1\n---\nb: 2\nc: hunter2: x\n"), "v.yaml: line 4: mapping values are not allowed"},
		"syntax on the first line":   {file("a: hunter2: x\nb: 1\n"), "v.yaml: line 1: mapping values are not allowed"},
		"indentation":                {file("a:\n    b: 1\n  c: hunter2\nd: 1\n"), "v.yaml: line 3: did not find expected key"},
		"a tab":                      {file("a:\n\tb: hunter2\n"), "v.yaml: line 2: found character that cannot start any token"},
		"an unknown alias":           {file("a: 1\nb: *hunter2\nc: 1\n"), "v.yaml: line 2: an alias names no anchor"},
		"a wrong tag":                {file("a: 1\nb: !!int hunter2\n"), "v.yaml: line 2: a value does not fit its !! tag"},
		"braces":                     {file("a: 1\nb: {{ hunter2 }}\n"), "v.yaml: line 2: a key is not a string"},
		"not a map":                  {file("# c\n- hunter2\n"), "v.yaml: line 2: expected a map"},
		"text after a separator":     {file("a: 1\n--- hunter2\n"), "v.yaml: line 2: text follows ---"},
		"Latin-1":                    {file("a: 1\nb: hunter2\xe9 \n"), "v.yaml: line 2: the text is not valid UTF-8"},
		"JSON syntax":                {FromJSON("spec.values", []byte("{\n\"a\": hunter2}")), "spec.values: line 2: invalid JSON"},
		"JSON that is no object":     {FromJSON("spec.values", []byte(`"hunter2"`)), "spec.values: values must be a map"},
		"a comma in a password":      {set("password=a,hunter2"), `--set password=...: expected KEY=VALUE; a comma`},
		"no key":                     {set("hunter2"), "--set: expected KEY=VALUE"},
		"a bad index":                {set("a[x]=hunter2"), "--set a[x]=...: a list index is a number"},
		"--set-json":                 {Layer{Kind: SetJSON, Text: "a=hunter2"}, "--set-json a=...: expected KEY=JSON"},
		"--set-json with an object":  {Layer{Kind: SetJSON, Text: `{"a":"hunter2="`}, "--set-json: line 1: invalid JSON"},
		"an unknown kind":            {Layer{Kind: "future", Text: "hunter2"}, "does not know that kind"},
		"too much text":              {file(strings.Repeat("#", MaxSize+1)), "over the limit of 8 MiB"},
		"aliases of a long text":     {file("a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 200) + "]"), "aliases expand past the limit"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := one(tt.layer).Merge()
			if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want %q and no password", err, tt.want)
			}
		})
	}
}

func TestEquivalent(t *testing.T) {
	tests := map[string]struct {
		a, b Stack
		want bool
	}{
		"comments, order and layering": {one(file("a: x # c\nb: z")), Stack{Groups: [][]Layer{{set("b=z")}, {set("a=x")}}}, true},
		"nothing and comments":         {Stack{}, one(file("# c")), true},
		"defaults in YAML and JSON":    {Stack{Defaults: "a: 1"}, Stack{Defaults: `{"a":1}`}, true},
		"a float and an integer":       {one(file("a: 1")), one(set("a=1")), false},
		"a null and nothing":           {one(set("a=null")), Stack{}, false},
		"empty defaults and none":      {Stack{Defaults: "{}"}, Stack{}, false},
		"broken stacks":                {one(set("a")), one(set("b")), false},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := Equivalent(tt.a, tt.b); got != tt.want {
				t.Errorf("Equivalent() = %v, want %v", got, tt.want)
			}
		})
	}
}

func TestEmpty(t *testing.T) {
	if !one().Empty() || one(file("")).Empty() || (Stack{Defaults: "{}"}).Empty() {
		t.Error("only a stack with no layer and no defaults is empty")
	}
}

func TestEncoding(t *testing.T) {
	stack := Stack{Defaults: "a: \xff", Groups: [][]Layer{{file("\xff\xfea\x00"), set("a=<&>")}, {{Kind: SetFile, Name: "k\xff", Text: "\x00"}}}}
	got, err := Decode(stack.Encode())
	if diff := cmp.Diff(stack, got); err != nil || diff != "" {
		t.Errorf("error %v, stack (-want +got):\n%s", err, diff)
	}
	if first, second := stack.Encode(), stack.Encode(); bytes.Equal(first, second) {
		t.Error("two encodings are equal, so their digest would confirm a guess")
	}
	got, err = Decode([]byte(`{"version":1,"salt":"S","groups":[[{"kind":"set","text":"YT0x"}]]}`))
	if err != nil || !cmp.Equal(got, one(set("a=1"))) {
		t.Errorf("format 1 reads as %v, %v", got, err)
	}
	for data, want := range map[string]string{"": "damaged", "{}": "damaged", `{"version":2}`: "format 2"} {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode(%q) = %v, want %q", data, err, want)
		}
	}
}

func TestOrigin(t *testing.T) {
	stack := one(set("s=1,list[1]=x"), file("base: &b\n  k: 1\nuse:\n  <<: *b\nlist:\n- a\n- b\ns: 0\ntwice: 1\n---\ntwice: 2\n"), FromJSON("spec.values", []byte(`{"j":1}`)))
	for path, want := range map[string]string{
		"base.k": "v.yaml:2", "use.k": "v.yaml:2", "list.0": "v.yaml:6", "twice": "v.yaml:11", "list.1": "--set", "s": "--set", "j": "spec.values", "base.none": "",
	} {
		if got := stack.Origin(strings.Split(path, ".")); got != want {
			t.Errorf("Origin(%s) = %q, want %q", path, got, want)
		}
	}
}
