// Package condition writes the conditions that every kind reports, as kstatus reads them.
//
// Each state makes one of Ready, Reconciling and Stalled true. Ready carries the
// reason and the message in every state, since it is the one that people look at.
package condition

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// MaxMessage is the most bytes of a message that are kept.
const MaxMessage = 2 << 10

const ellipsis = "…"

// A State is Ready, Reconciling or Stalled.
type State func(conditions *[]metav1.Condition, generation int64, reason, message string)

// Ready says that the generation is in force.
func Ready(conditions *[]metav1.Condition, generation int64, reason, message string) {
	enter(conditions, generation, v1alpha1.ConditionReady, reason, message)
}

// Reconciling says that davit is working towards the generation.
func Reconciling(conditions *[]metav1.Condition, generation int64, reason, message string) {
	enter(conditions, generation, v1alpha1.ConditionReconciling, reason, message)
}

// Stalled says that only new inputs or a retry can bring progress.
func Stalled(conditions *[]metav1.Condition, generation int64, reason, message string) {
	enter(conditions, generation, v1alpha1.ConditionStalled, reason, message)
}

func enter(conditions *[]metav1.Condition, generation int64, state, reason, message string) {
	Set(conditions, generation, v1alpha1.ConditionReady, state == v1alpha1.ConditionReady, reason, message)
	for _, other := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if other == state {
			Set(conditions, generation, other, true, reason, message)
		} else {
			Set(conditions, generation, other, false, reason, "")
		}
	}
}

// Set writes one condition. Its transition time changes only with its status.
func Set(conditions *[]metav1.Condition, generation int64, conditionType string, status bool, reason, message string) {
	value := metav1.ConditionFalse
	if status {
		value = metav1.ConditionTrue
	}
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: conditionType, Status: value, ObservedGeneration: generation, Reason: reason, Message: Cut(message),
	})
}

// Cut shortens a message. It gives valid UTF-8, which comes back from the server unchanged and so causes no further write.
func Cut(message string) string {
	message = strings.ToValidUTF8(message, "\uFFFD")
	if len(message) <= MaxMessage {
		return message
	}
	return strings.ToValidUTF8(message[:MaxMessage-len(ellipsis)], "") + ellipsis
}
