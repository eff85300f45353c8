package compat

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"
)

// lost names each value of then that now lacks. A later version may add fields.
func lost(path string, then, now any) (paths []string) {
	switch then := then.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for key, value := range then {
				paths = append(paths, lost(path+"."+key, value, now[key])...)
			}
			return paths
		}
	case []any:
		if now, ok := now.([]any); ok && len(now) == len(then) {
			for i, value := range then {
				paths = append(paths, lost(fmt.Sprintf("%s[%d]", path, i), value, now[i])...)
			}
			return paths
		}
	case string:
		// Go spells 1h as 1h0m0s.
		if duration, err := time.ParseDuration(then); err == nil && now == duration.String() {
			return nil
		}
	}
	if reflect.DeepEqual(then, now) {
		return nil
	}
	return []string{path}
}

func TestLost(t *testing.T) {
	type object = map[string]any
	then := object{"hooks": []any{object{"uid": "a", "tries": int64(1)}}}
	tests := map[string]struct {
		now  object
		want []string
	}{
		"a new field is no loss": {object{"hooks": []any{object{"uid": "a", "tries": int64(1), "new": true}}}, nil},
		"a pruned field is":      {object{"hooks": []any{object{"tries": int64(1)}}}, []string{".hooks[0].uid"}},
		"another type is":        {object{"hooks": []any{object{"uid": "a", "tries": "1"}}}, []string{".hooks[0].tries"}},
		"a shorter list is":      {object{"hooks": []any{}}, []string{".hooks"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := lost("", then, tt.now); !slices.Equal(got, tt.want) {
				t.Errorf("lost() = %q, want %q", got, tt.want)
			}
		})
	}
}
