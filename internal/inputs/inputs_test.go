package inputs

import (
	"net/http"
	"net/http/httptest"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A change of this text would upgrade every release that has inline values.
func TestInlineValuesHaveOneText(t *testing.T) {
	for raw, want := range map[string]string{
		`{"b": 12345678901234567890, "a": {"y": null, "x": 1.0}}`: `{"a":{"x":1.0,"y":null},"b":12345678901234567890}`,
		`{"a": "<é>"}`: `{"a":"\u003cé\u003e"}`,
		`{}`:           "",
		`null`:         "",
	} {
		inst := &v1alpha1.Instance{Spec: v1alpha1.InstanceSpec{Values: &apiextensionsv1.JSON{Raw: []byte(raw)}}}
		resolved, err := (&Resolver{}).Resolve(t.Context(), inst, false)
		got := ""
		for _, blob := range resolved.Inline {
			got += string(blob.Data)
		}
		if err != nil || got != want || (resolved.Snapshot.Values == "") != (want == "") {
			t.Errorf("%s: got %q with digest %q, %v; want %q", raw, got, resolved.Snapshot.Values, err, want)
		}
	}
}

func TestAPinnedSourceNeedsNoRegistry(t *testing.T) {
	repository := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) }))
	defer repository.Close()
	source := v1alpha1.ChartSource{URL: repository.URL, Name: "web", Version: "^1"}
	inst := &v1alpha1.Instance{
		Spec:   v1alpha1.InstanceSpec{Chart: &source},
		Status: v1alpha1.InstanceStatus{Source: &v1alpha1.PinnedChart{From: source, Content: "pinned"}},
	}
	resolved, err := (&Resolver{}).Resolve(t.Context(), inst, false)
	if err != nil || resolved.Snapshot.Chart != "pinned" {
		t.Errorf("got %v, %v; want the pinned chart", resolved.Snapshot, err)
	}
}
