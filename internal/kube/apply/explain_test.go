package apply

import (
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestExplain(t *testing.T) {
	const lead = "failed to create typed patch object (shop/web; /v1, Kind=ConfigMap): "
	selector := field.Invalid(field.NewPath("spec", "selector"), map[string]string{"app": "web"}, "field is immutable")
	for want, err := range map[string]error{
		"connection refused":                                  errors.New("connection refused"),
		".data.port: expected string, got 80":                 apierrors.NewBadRequest(lead + ".data.port: expected string, got &value.valueUnstructured{Value:80}"),
		".a: expected map, got x .b: expected list, got true": apierrors.NewBadRequest(lead + "errors:\n  .a: expected map, got &{x}\n  .b: expected list, got &{true}"),
		"spec.selector: field is immutable":                   apierrors.NewInvalid(schema.GroupKind{Kind: "Deployment"}, "web", field.ErrorList{selector}),
	} {
		if got := Explain(v1alpha1.ObjectRef{Kind: "ConfigMap", Name: "web"}, err); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
