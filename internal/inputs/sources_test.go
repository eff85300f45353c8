package inputs

import (
	"encoding/json"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/render/values"
)

func TestWhatASourceGives(t *testing.T) {
	data := map[string][]byte{"b.yaml": []byte("\uFEFFx: 2\r\nport: 1\r\n"), "a.json": []byte(`{"x": 1, "z": 1}`), "port": []byte("80"), "tls.crt": []byte(`{a,b}=c.d\`)}
	const below = `{"list": [{"name": "a"}, {"name": "b"}], "text": "t", "none": null}`
	tests := map[string]struct{ key, path, below, want string }{
		"a key is a values file":                       {key: "b.yaml", want: `{"port":1,"x":2}`},
		"a key at a path stays text":                   {key: "port", path: "a.b", want: `{"a":{"b":"80"}}`},
		"nothing in that text is syntax":               {key: "tls.crt", path: `a\.b`, want: `{"a.b":"{a,b}=c.d\\"}`},
		"a whole object is its files, then its others": {want: `{"port":"80","tls.crt":"{a,b}=c.d\\","x":2,"z":1}`},
		"a whole object at a path is a map of texts":   {path: "env", want: `{"env":{"a.json":"{\"x\": 1, \"z\": 1}","b.yaml":"` + "\uFEFF" + `x: 2\r\nport: 1\r\n","port":"80","tls.crt":"{a,b}=c.d\\"}}`},
		"a list below keeps its other items":           {key: "port", path: "list[1].port", below: below, want: `{"list":[{"name":"a"},{"name":"b","port":"80"}],"none":null,"text":"t"}`},
		"a text below gives way":                       {key: "port", path: "text.port", below: below, want: `{"list":[{"name":"a"},{"name":"b"}],"none":null,"text":{"port":"80"}}`},
		"a null below gives way":                       {key: "port", path: "none.port", below: below, want: `{"list":[{"name":"a"},{"name":"b"}],"none":{"port":"80"},"text":"t"}`},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			parts, _ := partsOf(v1alpha1.ValuesSource{Key: tt.key, Path: tt.path}, data)
			groups := append([][]values.Layer{{values.FromJSON("below", []byte(tt.below))}}, (&sourcesCopy{Parts: parts}).groups()...)
			merged, err := values.Stack{Groups: groups}.Merge()
			if got, _ := json.Marshal(merged); err != nil || string(got) != tt.want {
				t.Errorf("got %s, %v; want %s", got, err, tt.want)
			}
		})
	}
}

func TestAFaultInASourceNamesItsKeyAndNoValue(t *testing.T) {
	for _, text := range []string{"hunter2", "a: *hunter2", "a: [hunter2", "a: !!int hunter2"} {
		parts, _ := partsOf(v1alpha1.ValuesSource{Kind: KindSecret, Name: "db", Key: "k"}, map[string][]byte{"k": []byte(text)})
		_, err := values.Stack{Groups: (&sourcesCopy{Parts: parts}).groups()}.Merge()
		if err == nil || !strings.HasPrefix(err.Error(), "Secret db, key k: line 1: ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

// A change of these texts would upgrade every release that has a Profile or a source.
func TestCopiesHaveOneText(t *testing.T) {
	profile, err := (&Resolver{}).CopyProfile(t.Context(), &v1alpha1.Profile{
		ObjectMeta: metav1.ObjectMeta{Name: "edge"},
		Spec: v1alpha1.ProfileSpec{
			PlaceDefaults: v1alpha1.PlaceDefaults{TargetNamespace: "no-input"}, ExtraKinds: []v1alpha1.ExtraKind{{Kind: "NoInput"}},
			Values: &apiextensionsv1.JSON{Raw: []byte(`{ "a": 1 }`)}, Files: []v1alpha1.FileOverride{{Path: "b", Text: "x"}, {Path: "a"}},
		},
	}, nil)
	if want := `{"profile":"edge","values":"eyJhIjoxfQ==","files":{"a":"","b":"eA=="}}`; err != nil || string(profile.Data) != want {
		t.Errorf("got %s, %v; want %s", profile.Data, err, want)
	}
	parts, _ := partsOf(v1alpha1.ValuesSource{Kind: KindSecret, Name: "db", Key: "k", Path: "p"}, map[string][]byte{"k": []byte("x"), "unused": []byte("y")})
	sources := encode(sourcesCopy{Salt: "s", Parts: parts})
	if want := `{"sourcesSalt":"s","parts":[{"kind":"Secret","name":"db","key":"k","path":"p","text":"eA=="}]}`; string(sources.Data) != want {
		t.Errorf("got %s, want %s", sources.Data, want)
	}
}
