package config

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/inputs/configs"
)

// A standing is what an Instance has made of its Configs.
type standing struct {
	// inst is nil while there is no Instance.
	inst *v1alpha1.Instance
	// present has, for each copy that the cluster may reflect, the fingerprints by Config.
	present []map[string]string
	// failure is set once the Instance has given up on the versions that are wanted now.
	failure *v1alpha1.Failure
}

// presentCopies lists the copies of the deployed revision, of a later one that has not been undone, and of the running operation.
func presentCopies(status *v1alpha1.InstanceStatus) []v1alpha1.ContentDigest {
	var copies []v1alpha1.ContentDigest
	for i, revision := range status.History {
		if revision.Number == status.Revision || i == len(status.History)-1 {
			copies = append(copies, revision.Inputs.Configs)
		}
	}
	if op := status.Operation; op != nil && op.Action != v1alpha1.ActionTest {
		copies = append(copies, op.Inputs.Configs)
	}
	return slices.Compact(copies)
}

// lastingFailure is the Instance's failure, once it has been rolled back as far as it will be.
func lastingFailure(status *v1alpha1.InstanceStatus) *v1alpha1.Failure {
	if failure := status.Failure; failure != nil && failure.RecoverTo == 0 && failure.RollbackTo == 0 && status.Operation == nil {
		return failure
	}
	return nil
}

func (s standing) installed() bool { return s.inst != nil && s.inst.Status.Revision != 0 }

// has reports whether the release has this version of a Config, and is not about to lose it.
func (s standing) has(c *v1alpha1.Config, version *v1alpha1.ConfigVersion) bool {
	want := configs.Fingerprint(version)
	return s.installed() && !slices.ContainsFunc(s.present, func(copied map[string]string) bool { return copied[c.Name] != want })
}

// judge ends the pending changes whose result is known, and returns the Configs that are undone and may go.
func (s standing) judge(choices []configs.Choice) (undone []*v1alpha1.Config) {
	var suspects []*v1alpha1.Config
	for _, choice := range choices {
		switch c := choice.Config; {
		case !choice.Trying:
		case c.Status.Pending.Removal && (!s.installed() || s.has(c, nil)):
			undone = append(undone, c)
		case s.has(c, choice.Version):
			configs.Accept(c, s.inst.Status.Revision)
		default:
			suspects = append(suspects, c)
		}
	}
	switch {
	case s.failure == nil || len(suspects) == 0:
	case !s.installed():
		// There is no version to fall back on, and an install without its Configs is not what was asked for.
	case s.failure.Action != v1alpha1.ActionConfigure:
		cause := s.failure.Cause
		cause.Message = "it went with an upgrade that failed: " + cause.Message
		for _, c := range suspects {
			configs.Reject(c, cause, s.failure.Refused)
		}
	case len(suspects) == 1:
		configs.Reject(suspects[0], s.failure.Cause, s.failure.Refused)
	default:
		suspects[0].Status.Pending.Alone = true
	}
	return undone
}

// setConditions sums up a Config's status. held says why its spec has not been taken up, if it has not.
func (s standing) setConditions(c *v1alpha1.Config, held *inputs.ConfigHeldError) {
	status := &c.Status
	status.ObservedGeneration = c.Generation
	state, reason, message := s.describe(c, held)
	state(&status.Conditions, c.Generation, reason, message)
}

func (s standing) describe(c *v1alpha1.Config, held *inputs.ConfigHeldError) (state condition.State, reason, message string) {
	status, name := &c.Status, c.Spec.Instance
	switch {
	case held != nil && held.Lasting:
		return condition.Stalled, v1alpha1.ReasonSourceFailed, held.Message
	case held != nil:
		return condition.Reconciling, v1alpha1.ReasonWaiting, held.Message
	case status.Failure != nil && status.Version == 0:
		return condition.Stalled, status.Failure.Reason, status.Failure.Message
	case status.Failure != nil:
		return condition.Stalled, status.Failure.Reason, fmt.Sprintf("version %d stays in force: %s", status.Version, status.Failure.Message)
	case status.Pending == nil && s.has(c, configs.InForce(c)):
		return condition.Ready, v1alpha1.ReasonSucceeded, inForce(c)
	case s.inst == nil:
		return condition.Reconciling, v1alpha1.ReasonWaiting, "waiting for Instance " + name + " to be created"
	case s.inst.Spec.Suspend:
		return condition.Stalled, v1alpha1.ReasonSuspended, "Instance " + name + " is suspended: the change takes effect once it is resumed"
	case s.failure != nil && !s.installed():
		return condition.Stalled, s.failure.Reason, "the install of Instance " + name + " failed: " + s.failure.Message
	case status.Pending == nil && s.inst.Spec.RollbackTo != 0:
		return condition.Stalled, v1alpha1.ReasonSuperseded,
			fmt.Sprintf("Instance %s is rolled back to revision %d, which lacks version %d: it returns with the next upgrade or change of a Config", name, s.inst.Spec.RollbackTo, status.Version)
	}
	message = fmt.Sprintf("applying version %d", status.Version)
	if change := status.Pending; change != nil && change.Removal {
		message = "undoing its changes"
	} else if change != nil {
		message = fmt.Sprintf("applying version %d", change.Number)
	}
	if ready := meta.FindStatusCondition(s.inst.Status.Conditions, v1alpha1.ConditionReady); ready != nil && ready.Reason == v1alpha1.ReasonRetrying {
		return condition.Reconciling, ready.Reason, message + ": " + ready.Message
	}
	return condition.Reconciling, v1alpha1.ReasonProgressing, message
}

func inForce(c *v1alpha1.Config) string {
	switch version := configs.InForce(c); {
	case c.Spec.Forgotten:
		return "it is forgotten, and stays in force"
	case version != nil && version.Disabled:
		return fmt.Sprintf("version %d is in force, and switches it off", c.Status.Version)
	default:
		return fmt.Sprintf("version %d is in force", c.Status.Version)
	}
}
