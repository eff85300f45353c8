package rotation

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

func TestFault25TheOldestIsAdmittedFirst(t *testing.T) {
	// All have one name, in namespaces of their own.
	at := func(second int64, namespace, group string, phase v1alpha1.Phase) v1alpha1.RollingUpgrade {
		return v1alpha1.RollingUpgrade{
			ObjectMeta: metav1.ObjectMeta{Name: "same", Namespace: namespace, CreationTimestamp: metav1.Unix(second, 0)},
			Spec:       v1alpha1.RollingUpgradeSpec{AsgName: group}, Status: v1alpha1.RollingUpgradeStatus{CurrentStatus: phase},
		}
	}
	self, paused := at(5, "self", "web", ""), at(1, "a", "web", "init")
	paused.Spec.Paused = true
	tests := map[string]struct {
		others []v1alpha1.RollingUpgrade
		want   string
	}{
		"a younger one runs on the group":   {[]v1alpha1.RollingUpgrade{at(9, "a", "WEB", "running")}, "a/same"},
		"an older one waits for it":         {[]v1alpha1.RollingUpgrade{at(4, "z", "web", "init"), at(3, "y", "web", "")}, "y/same"},
		"a younger one waits for it":        {[]v1alpha1.RollingUpgrade{at(6, "a", "web", "init")}, ""},
		"an older one is paused":            {[]v1alpha1.RollingUpgrade{paused}, ""},
		"older ones take the places":        {[]v1alpha1.RollingUpgrade{at(1, "a", "db", "running"), at(2, "b", "ci", "init")}, "--max-parallel"},
		"one that cannot run takes no more": {[]v1alpha1.RollingUpgrade{at(1, "a", "db", "running"), at(2, "b", "db", "init")}, ""},
	}
	for name, tt := range tests {
		if got := queued(&self, tt.others, 2); !strings.Contains(got, tt.want) || (got == "") != (tt.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
