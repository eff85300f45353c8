package rollout

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// markAnnotation takes the place of an owner reference, by which Kubernetes would delete the Instances, and so uninstall them.
// The admission policy guards it by the label's name.
const markAnnotation = v1alpha1.RolloutLabel

// A mark says whose an Instance or a Config is and, for an Instance, what it was given.
type mark struct {
	Rollout types.UID `json:"rollout"`
	Version int       `json:"version,omitempty"`
	Attempt int       `json:"attempt,omitempty"`
	Stamp   string    `json:"stamp,omitempty"`
	// Staging means that the Rollout has suspended the Instance until its Configs are written, so that all change in one revision.
	Staging bool `json:"staging,omitempty"`
	// Before is the good version that the cluster last left.
	Before footing `json:"before,omitzero"`
}

// A footing is a version, and the revision that had it.
type footing struct {
	Version  int    `json:"version"`
	Stamp    string `json:"stamp"`
	Revision int    `json:"revision"`
}

func markOf(object metav1.Object) (m mark) {
	_ = json.Unmarshal([]byte(object.GetAnnotations()[markAnnotation]), &m) // an object without one is nobody's
	return m
}

func owns(rollout *v1alpha1.Rollout, object metav1.Object) bool {
	return object.GetLabels()[v1alpha1.RolloutLabel] == rollout.Name && markOf(object).Rollout == rollout.UID
}

func (m mark) putOn(object *metav1.ObjectMeta, rollout *v1alpha1.Rollout) {
	m.Rollout = rollout.UID
	metav1.SetMetaDataLabel(object, v1alpha1.RolloutLabel, rollout.Name)
	metav1.SetMetaDataAnnotation(object, markAnnotation, string(jsonOf(m)))
}

// rollingBack reports whether the Rollout has pinned an Instance to the revision that had its version.
func (m mark) rollingBack(inst *v1alpha1.Instance) bool {
	return inst.Spec.RollbackTo != 0 && inst.Spec.RollbackTo == m.Before.Revision && m.Stamp == m.Before.Stamp
}

// wayBack is the revision to replay for a fit that the Instance has had, or 0. A replay restores the
// generated passwords too, and runs the chart's rollback hooks in place of its migrations.
func (m mark) wayBack(inst *v1alpha1.Instance, fit *Fit) int {
	history := inst.Status.History
	i := slices.IndexFunc(history, func(r v1alpha1.Revision) bool { return r.Number == m.Before.Revision })
	if i < 0 || m.Before.Stamp != fit.Stamp || m.Stamp == fit.Stamp && !m.rollingBack(inst) {
		return 0
	}
	if last := history[len(history)-1]; inst.Status.Operation == nil && last.Result == v1alpha1.ResultSucceeded && last.Inputs == history[i].Inputs {
		return 0
	}
	// A change of Configs alone is undone by another, which runs no hooks.
	later := slices.ContainsFunc(history[i+1:], func(r v1alpha1.Revision) bool { return r.Action != v1alpha1.ActionConfigure })
	if op := inst.Status.Operation; !later && (op == nil || op.Action == v1alpha1.ActionConfigure) {
		return 0
	}
	return m.Before.Revision
}

// whyKept says why the Instance's policy forbids putting it back unasked. It is empty if that is allowed.
func (m mark) whyKept(inst *v1alpha1.Instance) string {
	history := inst.Status.History
	if len(history) == 0 || history[len(history)-1].Number == m.Before.Revision {
		return ""
	}
	migrated := slices.ContainsFunc(history, func(r v1alpha1.Revision) bool { return r.Number > m.Before.Revision && r.Migrated })
	switch policy := inst.Spec.RollbackOnFailure; {
	case policy == v1alpha1.RollbackNever:
		return "rollbackOnFailure is Never"
	case policy != v1alpha1.RollbackAlways && migrated:
		return "a pre-upgrade hook has run and may have migrated data"
	}
	return ""
}
