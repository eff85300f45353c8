package client

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release"
)

// A FailedError is an operation that was refused, or that failed.
type FailedError struct {
	Key Key
	v1alpha1.Failure
}

func (e *FailedError) Error() string {
	action := strings.ToLower(string(e.Action))
	switch {
	case action == "":
		return e.Message
	case e.Action == v1alpha1.ActionAdopt:
		action = "adoption"
	}
	switch {
	case e.Refused:
		return fmt.Sprintf("the %s of %s was refused: %s", action, e.Key, e.Message)
	case e.Revision == 0 || e.Action == v1alpha1.ActionUninstall:
		return fmt.Sprintf("the %s of %s failed: %s", action, e.Key, e.Message)
	}
	return fmt.Sprintf("the %s of %s (revision %d) failed: %s", action, e.Key, e.Revision, e.Message)
}

// FailureOf returns the failure that an Instance's status holds, or nil.
func FailureOf(inst *v1alpha1.Instance) *FailedError {
	op := inst.Status.Operation
	switch {
	case op != nil && op.Action == v1alpha1.ActionUninstall && op.Cause != nil && (inst.Status.Failure == nil || inst.Status.Failure.Action != op.Action):
		return &FailedError{Key: KeyOf(inst), Failure: v1alpha1.Failure{Cause: *op.Cause, Generation: op.Generation, Action: op.Action}}
	case inst.Status.Failure != nil:
		failure := &FailedError{Key: KeyOf(inst), Failure: *inst.Status.Failure}
		failure.Advice = strings.TrimSpace(failure.Advice + "\n" + wayOut(inst))
		return failure
	}
	for _, former := range inst.Status.Former {
		if former.Failure != nil {
			failure := &FailedError{Key: KeyOf(inst), Failure: *former.Failure}
			failure.Action, failure.Revision = v1alpha1.ActionMove, 0
			failure.Message = fmt.Sprintf("the former release %s cannot be uninstalled: %s", former.Place, failure.Message)
			return failure
		}
	}
	return nil
}

// whyNotReady explains an Instance that is not ready.
func whyNotReady(inst *v1alpha1.Instance) *FailedError {
	// An earlier failure may still be in the status, but is not what stands in the way.
	if failure := FailureOf(inst); failure != nil && !ClusterAtFault(inst) {
		return failure
	}
	failure := &FailedError{Key: KeyOf(inst), Failure: v1alpha1.Failure{Advice: wayOut(inst)}}
	if ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		state := "is not ready"
		if terminating(inst) {
			state = "cannot be uninstalled"
		}
		failure.Reason, failure.Message = ready.Reason, fmt.Sprintf("%s %s: %s", failure.Key, state, ready.Message)
	}
	return failure
}

// outcomeFailure explains an outcome that status.failure does not.
func outcomeFailure(inst *v1alpha1.Instance, outcome v1alpha1.Outcome) *FailedError {
	failure := v1alpha1.Failure{
		Cause: v1alpha1.Cause{Message: outcome.Message}, Generation: outcome.Generation, Action: outcome.Action,
		Refused: outcome.Result == v1alpha1.ResultRefused, Revision: outcome.Revision,
	}
	if op := inst.Status.LastOperation; op != nil && op.Cause != nil && op.Generation == outcome.Generation && op.Action == outcome.Action {
		failure.Cause = *op.Cause
	}
	return &FailedError{Key: KeyOf(inst), Failure: failure}
}

// refusal gives what the engine finds before a submission the form of what it finds afterwards.
func refusal(key Key, err error) error {
	if failure, ok := errors.AsType[*release.Failure](err); ok {
		return &FailedError{Key: key, Failure: v1alpha1.Failure{Cause: failure.Cause, Refused: true}}
	}
	return err
}
