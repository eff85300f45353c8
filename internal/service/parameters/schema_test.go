package parameters

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const from = ` (from key "k" of Secret "s0"): `
	a := func(schema string) string { return `{"properties": {"a": ` + schema + `}}` }
	tests := map[string]struct{ schema, secret, inline, want string }{
		"no schema allows all":      {inline: `{"a": 1}`},
		"a null schema allows all":  {schema: "null", inline: `{"a": 1}`},
		"an empty set is an object": {schema: `{"type": "object", "required": ["a"]}`, want: "a: is required"},
		"draft 4 is the default":    {schema: a(`{"minimum": 1.5, "exclusiveMinimum": true}`), inline: `{"a": 1.5}`, want: "a: must be more than 1.5"},
		"a later draft is followed": {
			schema: `{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"a": {"const": 2}}}`, inline: `{"a": 1}`, want: "a: value must be 2",
		},
		"large numbers are compared exactly": {
			schema: a(`{"maximum": 9007199254740992}`), inline: `{"a": 9007199254740993}`, want: "a: must be at most 9007199254740992",
		},
		"five violations are listed": {
			schema: `{"required": ["g", "f", "e", "d", "c", "b", "a"]}`,
			want:   "a: is required; b: is required; c: is required; d: is required; e: is required; and 2 more",
		},
		"a Secret's text is not shown": {
			schema: a(`{"pattern": "^x", "minLength": 20}`), secret: `{"a": "hunter22"}`,
			want: "a" + from + "must have at least 20 characters; a" + from + "must match the pattern ^x",
		},
		"nor is it for a format":   {schema: a(`{"format": "email"}`), secret: `{"a": "hunter22"}`, want: "a" + from + "must have the format email"},
		"nor is a Secret's number": {schema: a(`{"multipleOf": 2}`), secret: `{"a": 4711}`, want: "a" + from + "must be a multiple of 2"},
		"nor is a key inside a Secret's value that the schema lacks": {
			schema: a(`{"items": {"required": ["user"], "additionalProperties": false}}`), secret: `{"a": [{"hunter22": 1}]}`,
			want: "a.0.***" + from + "is not a known key; a.0.user" + from + "is required",
		},
		"alternatives are listed": {
			schema: a(`{"anyOf": [{"type": "integer"}, {"enum": ["x", "y"]}]}`), inline: `{"a": "hunter22"}`,
			want: "a: fits no alternative (a: got string, want integer | a: value must be one of 'x', 'y')",
		},
		"a lookahead disables only its pattern": {
			schema: a(`{"pattern": "^(?!x)", "maxLength": 2}`), inline: `{"a": "hunter22"}`, want: "a: must have at most 2 characters",
		},
		"a lookahead under not refuses nothing": {schema: a(`{"not": {"pattern": "^(?=x)"}}`), inline: `{"a": "y"}`},
		"a lookahead on keys refuses nothing": {
			schema: `{"patternProperties": {"^(?!x)": {"type": "string"}}, "additionalProperties": false}`, inline: `{"a": 1}`,
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			set, err := Merge(fromSecrets(cmp.Or(tt.secret, "{}")), []byte(tt.inline))
			if err != nil {
				t.Fatal(err)
			}
			err = set.Check([]byte(tt.schema))
			got := strings.TrimPrefix(errorText(err), "the parameters do not fit the plan's schema: ")
			if got != tt.want || errors.Is(err, ErrSchema) {
				t.Errorf("Check() = %v, want %s", err, tt.want)
			}
			if strings.Contains(got, "hunter22") || strings.Contains(got, "4711") {
				t.Errorf("a value is in %s", got)
			}
		})
	}
	if err := (Set{}).Check([]byte(`{"type": "object"}`)); err != nil {
		t.Errorf("the zero Set: %v", err)
	}
}

func TestCheckWithUnusableSchema(t *testing.T) {
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	tests := map[string]struct{ schema, inline string }{
		"it is no JSON":                   {schema: "{"},
		"it breaks its draft":             {schema: `{"required": true}`},
		"its draft is unknown":            {schema: `{"$schema": "urn:unknown"}`},
		"it refers to a file":             {schema: `{"$ref": "file://` + file + `"}`},
		"it refers to itself without end": {schema: `{"allOf": [{"$ref": "#"}]}`},
		"a parameter's exponent is vast":  {schema: `{"properties": {"a": {"minimum": 1}}}`, inline: `{"a": 1e99999999}`},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			set, err := Merge(nil, []byte(tt.inline))
			if err != nil {
				t.Fatal(err)
			}
			if err := set.Check([]byte(tt.schema)); !errors.Is(err, ErrSchema) {
				t.Errorf("Check() = %v, want ErrSchema", err)
			}
		})
	}
}
