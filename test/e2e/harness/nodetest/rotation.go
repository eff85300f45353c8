package nodetest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	davit "github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
)

// Rotate creates a RollingUpgrade from the YAML of a spec, by default for the first group.
func (s *Scene) Rotate(name, spec string) *v1alpha1.RollingUpgrade {
	s.t.Helper()
	ru := &v1alpha1.RollingUpgrade{ObjectMeta: metav1.ObjectMeta{Name: name}}
	s.edit(ru, spec)
	ru.Spec.AsgName = cmp.Or(ru.Spec.AsgName, s.Group)
	s.Create(ru)
	return ru
}

// Edit lays YAML over a spec.
func (s *Scene) Edit(name, spec string) {
	s.t.Helper()
	ru := &v1alpha1.RollingUpgrade{}
	s.Patch(name, ru, func() { s.edit(ru, spec) })
}

func (s *Scene) edit(ru *v1alpha1.RollingUpgrade, spec string) {
	s.t.Helper()
	if err := yaml.UnmarshalStrict([]byte(spec), &ru.Spec); err != nil {
		s.t.Fatal(err)
	}
}

// Delete deletes a RollingUpgrade, which must then be gone at once.
func (s *Scene) Delete(name string) {
	s.t.Helper()
	ru := s.Rotation(name)
	if err := s.Client.Delete(s.t.Context(), ru); err != nil || s.Exists(name, ru) {
		s.t.Fatalf("deleting %s gave %v, and left %+v", name, err, ru.ObjectMeta)
	}
}

// Rotation reads a RollingUpgrade.
func (s *Scene) Rotation(name string) *v1alpha1.RollingUpgrade {
	s.t.Helper()
	ru := &v1alpha1.RollingUpgrade{}
	s.Get(name, ru)
	return ru
}

// Says words a status as "currentStatus reason: message".
func Says(ru *v1alpha1.RollingUpgrade) string {
	ready := ru.Status.Condition(davit.ConditionReady)
	return fmt.Sprintf("%s %s: %s", ru.Status.CurrentStatus, ready.Reason, ready.Message)
}

// Await waits until what a rotation [Says] of its present spec has all these parts. It fails if the rotation ends without.
func (s *Scene) Await(name string, parts ...string) (ru *v1alpha1.RollingUpgrade) {
	s.t.Helper()
	s.Eventually(fmt.Sprintf("%s to say %q", name, parts), func() bool {
		ru = s.Rotation(name)
		lacks := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(Says(ru), part) })
		if lacks && ru.Status.CurrentStatus.Ended() {
			s.t.Fatalf("%s says %q, and should have said %q", name, Says(ru), parts)
		}
		return !lacks && (ru.Status.ObservedGeneration == ru.Generation || ru.Status.CurrentStatus.Ended())
	})
	return ru
}

// Completes waits for that.
func (s *Scene) Completes(name string) *v1alpha1.RollingUpgrade {
	s.t.Helper()
	return s.Await(name, "completed Completed")
}

// Fails waits for an error with a reason, and with all these parts in its message.
func (s *Scene) Fails(name, reason string, parts ...string) *v1alpha1.RollingUpgrade {
	s.t.Helper()
	return s.Await(name, append(parts, "error "+reason+":")...)
}

// Events lists a rotation's events of one reason.
func (s *Scene) Events(ru *v1alpha1.RollingUpgrade, reason string) []corev1.Event {
	s.t.Helper()
	var events corev1.EventList
	if err := s.Client.List(s.t.Context(), &events, client.InNamespace(ru.Namespace), client.MatchingFields{"involvedObject.uid": string(ru.UID), "reason": reason}); err != nil {
		s.t.Fatal(err)
	}
	return events.Items
}

// Marks lists what is on the first group's Nodes that was not there at their start, as "n: what" for its n-th instance.
func (s *Scene) Marks() (marks []string) {
	s.t.Helper()
	for n, instance := range s.Instances() {
		var node corev1.Node
		if !s.Exists(instance.Node, &node) {
			continue
		}
		for what, present := range map[string]bool{
			"cordon":   node.Spec.Unschedulable,
			"early":    node.Annotations[v1alpha1.EarlyCordonAnnotation] != "",
			"excluded": node.Labels[corev1.LabelNodeExcludeBalancers] != "",
			"owner":    node.Labels[v1alpha1.RotationKey]+node.Annotations[v1alpha1.RotationKey] != "",
			"taint":    slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == v1alpha1.RotationKey }),
		} {
			if present {
				marks = append(marks, fmt.Sprintf("%d: %s", n, what))
			}
		}
	}
	slices.Sort(marks)
	return marks
}

// ExpectUntouched fails unless the cloud has had no write, and no Node has a mark.
func (s *Scene) ExpectUntouched() {
	s.t.Helper()
	writes := slices.DeleteFunc(s.Cloud.Calls(), func(call autoscaling.Call) bool { return !call.IsWrite() })
	if marks := s.Marks(); len(writes)+len(marks) > 0 {
		s.t.Fatalf("nothing should have been touched, but there are the calls %v and the marks %q", writes, marks)
	}
}

func (s *Scene) dump() string {
	var text strings.Builder
	var all v1alpha1.RollingUpgradeList
	_ = s.Client.List(context.Background(), &all, client.InNamespace(s.Namespace)) // the rest is still of use
	for _, ru := range all.Items {
		status, _ := yaml.Marshal(ru.Status)
		fmt.Fprintf(&text, "RollingUpgrade %s:\n%s", ru.Name, status)
	}
	calls := s.Cloud.Calls()
	for _, call := range calls[max(len(calls)-40, 0):] {
		fmt.Fprintln(&text, call.At.Format("15:04:05.000"), call.Action, call.IDs, call.Fault)
	}
	return text.String()
}
