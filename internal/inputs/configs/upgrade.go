package configs

import (
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// ChangedSinceUpgrade reports whether a change of Configs has been tried since an Instance's last upgrade was.
// If not, the Configs of a failed upgrade came with it, and share its fate.
func ChangedSinceUpgrade(status *v1alpha1.InstanceStatus) bool {
	for _, outcome := range slices.Backward(status.Outcomes) {
		if outcome.Action == v1alpha1.ActionUpgrade || outcome.Action == v1alpha1.ActionConfigure {
			return outcome.Action == v1alpha1.ActionConfigure
		}
	}
	return false
}

// HalfUpgraded reports whether an upgrade has failed and stays as it is. A change of Configs would have to undo it or finish it, and does neither.
func HalfUpgraded(inst *v1alpha1.Instance) bool {
	status := &inst.Status
	if failure := status.Failure; failure == nil || failure.Action != v1alpha1.ActionUpgrade || failure.RecoverTo != 0 {
		return false
	}
	last := len(status.History) - 1
	return status.Operation == nil && status.ObservedGeneration == inst.Generation && last >= 0 &&
		status.History[last].Number > status.Revision && status.History[last].Action != v1alpha1.ActionConfigure
}
