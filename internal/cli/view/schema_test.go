package view

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParameterRows(t *testing.T) {
	tests := map[string]struct {
		schema string
		want   [][]string
	}{
		"a schema that is no object has none": {schema: `true`},
		"keywords of the wrong type are passed over": {
			schema: `{"required": true, "properties": {"a": 1, "b": {"description": [], "properties": []}}}`,
			want:   [][]string{{"a", "-", "-", ""}, {"b", "-", "-", ""}},
		},
		"rules keep their digits": {
			schema: `{"required": [{}, "size"], "properties": {"size": {"type": ["integer", "null"], "maximum": 9007199254740993, "description": "In\nbytes"}}}`,
			want:   [][]string{{"size", "integer|null", "required, maximum 9007199254740993", "In bytes"}},
		},
		"references and lists are followed": {
			schema: `{"properties": {"users": {"type": "array", "items": {"$ref": "#/definitions/user"}}}, "definitions": {"user": {"properties": {"role": {"enum": ["a", 1]}}}}}`,
			want:   [][]string{{"users", "array", "-", ""}, {"users[].role", "-", "enum a|1", ""}},
		},
		"a cycle ends": {
			schema: `{"$ref": "#/n", "n": {"properties": {"a": {"$ref": "#/n"}}}}`,
			want:   [][]string{{"a", "-", "-", ""}, {"a.a", "-", "-", ""}, {"a.a.a", "-", "-", ""}, {"a.a.a.a", "-", "-", ""}, {"a.a.a.a.a", "-", "-", ""}},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tt.want, parameterRows([]byte(tt.schema))); diff != "" {
				t.Errorf("parameterRows() (-want +got):\n%s", diff)
			}
		})
	}
}
