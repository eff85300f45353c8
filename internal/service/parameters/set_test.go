package parameters

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func fromSecrets(texts ...string) []Source {
	var sources []Source
	for i, text := range texts {
		sources = append(sources, Source{Secret: fmt.Sprint("s", i), Key: "k", Text: []byte(text)})
	}
	return sources
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

func TestMerge(t *testing.T) {
	const notObject = `key "k" of Secret "s0" must hold a JSON object: `
	tests := map[string]struct {
		secrets                  []string
		inline, want, shown, err string
	}{
		"nothing gives no JSON":           {},
		"null inline parameters are none": {inline: " null "},
		"empty objects give no JSON":      {secrets: []string{"{}"}, inline: "{}"},
		"keys are sorted at each depth, and Secrets' values are not shown": {
			secrets: []string{`{"z": {"b": "hunter22", "a": [1]}}`, `{"n": null}`}, inline: `{"m": "a&b"}`,
			want: `{"m":"a&b","n":null,"z":{"a":[1],"b":"hunter22"}}`, shown: `{"m":"a&b","n":"***","z":"***"}`,
		},
		"digits are kept": {
			inline: `{"a": 12345678901234567890, "b": 1.50}`,
			want:   `{"a":12345678901234567890,"b":1.50}`, shown: `{"a":12345678901234567890,"b":1.50}`,
		},
		"a byte-order mark and CRLF are fine": {secrets: []string{"\ufeff{\r\n\"a\": 1\r\n}\r\n"}, want: `{"a":1}`, shown: `{"a":"***"}`},
		"shared is dropped from Secrets but sent from the spec": {
			secrets: []string{`{"shared": 1}`, `{"shared": 2}`}, inline: `{"shared": true}`, want: `{"shared":true}`, shown: `{"shared":true}`,
		},
		"a key in two Secrets is refused though the values are equal": {
			secrets: []string{`{"a": "hunter22"}`, `{"a": "hunter22"}`},
			err:     `parameter "a" is in both key "k" of Secret "s0" and key "k" of Secret "s1"; remove it from one`,
		},
		"objects are not merged deeply": {
			secrets: []string{`{"a": {"b": "hunter22"}}`}, inline: `{"a": {"c": 1}}`,
			err: `parameter "a" is in both key "k" of Secret "s0" and spec.parameters; remove it from one`,
		},
		"YAML is refused":               {secrets: []string{"a: hunter22"}, err: notObject + "line 1 is not valid JSON (YAML is not accepted)"},
		"text after the end is refused": {secrets: []string{"{}\nhunter22"}, err: notObject + "line 2 is not valid JSON (YAML is not accepted)"},
		"a list is refused":             {secrets: []string{`["hunter22"]`}, err: notObject + "it is JSON of another type"},
		"null in a Secret is refused":   {secrets: []string{`null`}, err: notObject + "it is JSON of another type"},
		"an empty key is refused":       {secrets: []string{""}, err: notObject + "it is empty"},
		"other encodings are refused":   {secrets: []string{"{\"a\": \"hunter22\xe9\"}"}, err: notObject + "it is not UTF-8"},
		"an inline number is refused":   {inline: "12345", err: "spec.parameters must be a JSON object: it is JSON of another type"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			sources := fromSecrets(tt.secrets...)
			set, err := Merge(sources, []byte(tt.inline))
			if errorText(err) != tt.err || string(set.JSON()) != tt.want || string(set.Shown()) != tt.shown {
				t.Errorf("Merge() = %s, shown as %s, %v; want %s, %s, %s", set.JSON(), set.Shown(), err, tt.want, tt.shown, tt.err)
			}
			if tt.want == "" && (set.JSON() != nil || set.Shown() != nil) {
				t.Error("an empty set must give nil")
			}
			if logged := fmt.Sprintf("%+v %+v %v", sources, set, err); strings.Contains(logged, "hunter22") {
				t.Errorf("a value is in %s", logged)
			}
		})
	}
}

func TestMasker(t *testing.T) {
	set, err := Merge(fromSecrets(`{"a": {"password": ["p<\"ü/word"]}, "n": 12345678901, "short": "ab", "on": "true"}`), []byte(`{"plain": "in the spec"}`))
	if err != nil {
		t.Fatal(err)
	}
	masker := Masker(append(set.Secrets(), nil, json.RawMessage("not-json-at-all"))...)
	tests := map[string]struct{ text, want string }{
		"a nested string is masked":              {`bad p<"ü/word!`, "bad ***!"},
		"so is its form in Go's JSON":            {`p\u003c\"ü/word`, "***"},
		"so is its form in JSON of ASCII only":   {`p<\"\u00fc/word p<\"\u00FC\/word`, "*** ***"},
		"a number is masked, also as a float":    {"12345678901 1.2345678901e+10", "*** ***"},
		"a document that is no JSON is masked":   {"not-json-at-all", "***"},
		"keys, inline and short values are left": {"password in the spec ab true", "password in the spec ab true"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := masker.Text(tt.text); got != tt.want {
				t.Errorf("Text() = %q, want %q", got, tt.want)
			}
		})
	}
}
