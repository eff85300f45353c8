package stray

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestIsStray(t *testing.T) {
	type (
		status = v1alpha1.InstanceStatus
		former = []v1alpha1.FormerRelease
	)
	var (
		here      = v1alpha1.Place{Cluster: "edge", Namespace: "a", ReleaseName: "web"}
		beside    = v1alpha1.Place{Cluster: "edge", Namespace: "b", ReleaseName: "web"}
		elsewhere = v1alpha1.Place{Namespace: "a", ReleaseName: "web"}
		ref       = v1alpha1.ObjectRef{Kind: "ClusterRole", Name: "web"}
		listed    = []v1alpha1.InventoryEntry{{ObjectRef: ref}}
		deployed  = &metav1.MicroTime{}
	)
	tests := map[string]struct {
		status                        status
		gone, deleted, departed, want bool
	}{
		"not listed":                         {status: status{Place: &here, FirstDeployed: deployed}, want: true},
		"listed":                             {status: status{Place: &here, FirstDeployed: deployed, Inventory: listed}},
		"the status was lost":                {status: status{Place: &here}},
		"another tool made a revision":       {status: status{Place: &here, FirstDeployed: deployed, Divergence: &v1alpha1.Cause{}}},
		"a former release here lists it":     {status: status{Place: &here, FirstDeployed: deployed, Former: former{{Place: beside, Inventory: listed}}}},
		"a former release elsewhere does":    {status: status{Place: &here, FirstDeployed: deployed, Former: former{{Place: elsewhere, Inventory: listed}}}, want: true},
		"its release is a former one":        {status: status{Place: &elsewhere, FirstDeployed: deployed, Former: former{{Place: here}}}, departed: true},
		"it has passed to the new release":   {status: status{Place: &beside, Inventory: listed}, departed: true},
		"its namesake is on the new cluster": {status: status{Place: &elsewhere, Inventory: listed}, departed: true, want: true},
		"the Instance has moved back":        {status: status{Place: &here, Inventory: listed}, departed: true},
		"the release was left behind":        {status: status{Place: &elsewhere, FirstDeployed: deployed}},
		"uninstalled":                        {gone: true, deleted: true, departed: true, want: true},
		"moved, and gone since":              {gone: true, departed: true},
		"orphaned":                           {gone: true},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			inst := &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{UID: "1"}, Status: tt.status}
			k := keeperOf(inst, here)
			k.deleted = tt.deleted
			if tt.gone {
				inst = &v1alpha1.Instance{}
			}
			if got := isStray(inst, k, tt.departed, ref); got != tt.want {
				t.Errorf("isStray() = %t, want %t", got, tt.want)
			}
		})
	}
}
