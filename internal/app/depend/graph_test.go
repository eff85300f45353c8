package depend

import (
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

// graph reads edges between Instances of one letter, such as "ab bc".
func graph(edges string) func(node) []node {
	return func(from node) (to []node) {
		for edge := range strings.FieldsSeq(edges) {
			if edge[:1] == from.Name {
				to = append(to, node{Kind: instanceKind, Name: edge[1:]})
			}
		}
		return to
	}
}

var first = node{Kind: instanceKind, Name: "a"}

func TestCycleHold(t *testing.T) {
	for edges, want := range map[string]string{
		"":                  "",
		"ab ac bd cd":       "",
		"ab bc cb":          "",
		"aa":                "a → a",
		"ab bc ca":          "a → b → c → a",
		"ab bc cd da ae ea": "a → e → a",
	} {
		got := ""
		if hold := cycleHold(first, graph(edges)); hold != nil {
			got = strings.NewReplacer("dependsOn has a cycle: ", "", "Instance ", "").Replace(hold.Message)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", edges, got, want)
		}
	}
}

func TestUninstallHold(t *testing.T) {
	installed := func(name string, deleted *metav1.Time) *v1alpha1.Instance {
		return &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Name: name, DeletionTimestamp: deleted}, Status: v1alpha1.InstanceStatus{FirstDeployed: &metav1.MicroTime{}}}
	}
	staying, leaving, waiting := installed("b", nil), installed("c", &metav1.Time{}), &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Name: "d"}}
	forLeaving := &release.Hold{Reason: v1alpha1.ReasonWaiting, Message: "waiting for the uninstall of Instance c"}
	tests := map[string]struct {
		dependents []*v1alpha1.Instance
		edges      string
		want       *release.Hold
	}{
		"one that has installed nothing needs nothing": {[]*v1alpha1.Instance{waiting}, "", nil},
		"one that is deleted too goes first":           {[]*v1alpha1.Instance{leaving}, "", forLeaving},
		"one that stays is named": {[]*v1alpha1.Instance{leaving, staying}, "", &release.Hold{
			Reason: v1alpha1.ReasonStillNeeded, Lasting: true, Message: "it is still needed by Instance b: uninstall that too, or change its dependsOn",
		}},
		"a cycle holds nothing":              {[]*v1alpha1.Instance{leaving}, "ax xc ca", nil},
		"one outside the cycle still counts": {[]*v1alpha1.Instance{leaving, staying}, "ab ba ca", forLeaving},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := uninstallHold(first, tt.dependents, graph(tt.edges)); !reflect.DeepEqual(got, tt.want) {
				t.Errorf("got %+v, want %+v", got, tt.want)
			}
		})
	}
}

func TestUnreadiness(t *testing.T) {
	profile := func(status metav1.ConditionStatus, observed int64, deleted *metav1.Time) *v1alpha1.Profile {
		ready := metav1.Condition{Type: v1alpha1.ConditionReady, Status: status, ObservedGeneration: observed, Reason: "Because"}
		return &v1alpha1.Profile{ObjectMeta: metav1.ObjectMeta{Generation: 2, DeletionTimestamp: deleted}, Status: v1alpha1.ProfileStatus{Conditions: []metav1.Condition{ready}}}
	}
	for want, object := range map[string]*v1alpha1.Profile{
		"":                           profile(metav1.ConditionTrue, 2, nil),
		"is not ready (Progressing)": profile(metav1.ConditionTrue, 1, nil),
		"is not ready (Because)":     profile(metav1.ConditionFalse, 2, nil),
		"is being deleted":           profile(metav1.ConditionTrue, 2, &metav1.Time{}),
	} {
		if got := unreadiness(object); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
