package instance

import (
	"testing"

	"sigs.k8s.io/yaml"

	services "github.com/davit-io/davit/api/services/v1"
)

func TestHashIsThatOfSAPsOperator(t *testing.T) {
	const base = "serviceOfferingName: xsuaa\nservicePlanName: application\nexternalName: a\n"
	for spec, want := range map[string]string{
		"": "7072f26b296157c034fac022def2a25784c56a5a1ec31e102e420bfd4f460e28",
		"shared: true\nparameters: {k: a&b}\nuserInfo: {username: u, groups: [g]}": "5e6198752bb335f8a810c4c1dd049760b563bf0e0586294a69256f4c357356a3",
	} {
		var inst services.ServiceInstance
		if err := yaml.UnmarshalStrict([]byte(base+spec), &inst.Spec); err != nil {
			t.Fatal(err)
		}
		if got := Hash(&inst); got != want {
			t.Errorf("with %q the hash is %s, want %s", spec, got, want)
		}
	}
}
