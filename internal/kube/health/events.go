package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes"
)

// eventsOf goes by UID, because a hook's name is used again by each run.
func eventsOf(ctx context.Context, cs kubernetes.Interface, kind string, obj metav1.Object) []corev1.Event {
	match := fields.Set{"involvedObject.uid": string(obj.GetUID())}
	if obj.GetUID() == "" {
		match = fields.Set{"involvedObject.kind": kind, "involvedObject.name": obj.GetName()}
	}
	// The events of cluster-scoped objects are kept in the default namespace.
	list, err := cs.CoreV1().Events(cmp.Or(obj.GetNamespace(), metav1.NamespaceDefault)).
		List(ctx, metav1.ListOptions{FieldSelector: match.String()})
	if err != nil {
		return nil
	}
	return list.Items
}

// summarise words the most telling events: warnings first, and the newest first among equals.
func summarise(events []corev1.Event) []string {
	var lines []string
	seen := map[[3]string]bool{}
	for _, e := range ranked(events) {
		// A controller that cannot create a pod tries again under a new name each time.
		key := [3]string{string(e.InvolvedObject.UID), e.Reason, e.Message}
		if e.Reason == "FailedCreate" {
			key[2] = ""
		}
		if seen[key] || len(lines) == maxEvents {
			continue
		}
		seen[key] = true
		about := e.InvolvedObject
		lines = append(lines, clean(join(fmt.Sprintf("%s %s (%s %s)", e.Type, e.Reason, about.Kind, about.Name), e.Message)))
	}
	return lines
}

// latest gives the message of the newest event that has the reason.
func latest(events []corev1.Event, reason string) string {
	for _, e := range ranked(events) {
		if e.Reason == reason {
			return e.Message
		}
	}
	return ""
}

func ranked(events []corev1.Event) []corev1.Event {
	return slices.SortedFunc(slices.Values(events), func(a, b corev1.Event) int {
		// "Warning" sorts after "Normal".
		return cmp.Or(cmp.Compare(b.Type, a.Type), lastSeen(&b).Compare(lastSeen(&a)), cmp.Compare(b.Name, a.Name))
	})
}

// lastSeen reads the time from whichever of the two event APIs wrote it.
func lastSeen(e *corev1.Event) time.Time {
	if e.Series != nil {
		return e.Series.LastObservedTime.Time
	}
	return cmp.Or(e.LastTimestamp.Time, e.EventTime.Time, e.CreationTimestamp.Time)
}
