package config

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	// wanted is the copy of the versions that are wanted now. It is worked out only for an Instance that has failed or is pinned.
	wanted v1alpha1.ContentDigest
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

// failure is the Instance's, once it has given up on the versions that are wanted now and has been rolled back as far as it will be.
func (s standing) failure() *v1alpha1.Failure {
	if s.inst == nil || s.inst.Status.Operation != nil {
		return nil
	}
	switch failure := s.inst.Status.Failure; {
	case failure == nil || failure.RecoverTo != 0 || failure.Inputs == v1alpha1.Snapshot{} || failure.Inputs.Configs != s.wanted:
		return nil
	case failure.Action == v1alpha1.ActionUpgrade && configs.ChangedSinceUpgrade(&s.inst.Status):
		// These versions are yet to be laid over what is deployed.
		return nil
	default:
		return failure
	}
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
	switch failure := s.failure(); {
	case failure == nil || len(suspects) == 0:
	case !s.installed() || failure.Action == v1alpha1.ActionMove:
		// There is no version to fall back on, and an install without its Configs is not what was asked for.
	case failure.Action != v1alpha1.ActionConfigure:
		cause := failure.Cause
		if failure.Inputs.Chart != "" {
			cause.Message = "it went with an upgrade that failed: " + cause.Message
		}
		for _, c := range suspects {
			configs.Reject(c, cause, failure.Refused)
		}
	case len(suspects) == 1:
		configs.Reject(suspects[0], failure.Cause, failure.Refused)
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
		return condition.Stalled, cmp.Or(held.Reason, v1alpha1.ReasonSourceFailed), held.Message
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
	}
	if reason, message := s.obstacle(); reason != "" {
		return condition.Stalled, reason, "Instance " + name + " " + message
	}
	message = fmt.Sprintf("applying version %d", status.Version)
	if change := status.Pending; change != nil && change.Removal {
		message = "undoing its changes"
	} else if change != nil {
		message = fmt.Sprintf("applying version %d", change.Number)
	}
	// The Instance's every step would be a write for each of its Configs.
	if busy := s.condition(v1alpha1.ConditionReconciling); busy != nil && busy.Reason != v1alpha1.ReasonProgressing && busy.Message != "" {
		return condition.Reconciling, busy.Reason, message + ": " + busy.Message
	}
	return condition.Reconciling, v1alpha1.ReasonProgressing, message
}

// condition finds a condition of the Instance that is true.
func (s standing) condition(kind string) *metav1.Condition {
	if found := meta.FindStatusCondition(s.inst.Status.Conditions, kind); found != nil && found.Status == metav1.ConditionTrue && found.ObservedGeneration == s.inst.Generation {
		return found
	}
	return nil
}

// obstacle says why the Instance will not get the wanted versions until someone acts. The message follows its name.
func (s standing) obstacle() (reason, message string) {
	spec, status, stalled := s.inst.Spec, s.inst.Status, s.condition(v1alpha1.ConditionStalled)
	switch {
	case spec.Suspend:
		return v1alpha1.ReasonSuspended, "is suspended: the change takes effect once it is resumed"
	case status.Operation != nil:
		return "", ""
	case s.failure() != nil && !s.installed():
		return s.failure().Reason, "could not be installed: " + s.failure().Message
	case spec.RollbackTo != 0 && status.Deployed().Basis.Pin == spec.RollbackTo && status.Deployed().Basis.Configs == s.wanted:
		return v1alpha1.ReasonSuperseded, fmt.Sprintf("is rolled back to revision %d, which has another state of this Config, until its next upgrade or change of a Config", spec.RollbackTo)
	case configs.HalfUpgraded(s.inst):
		return status.Failure.Reason, "has an upgrade that failed and was not rolled back: the change waits for a rollback or another upgrade"
	case stalled == nil || stalled.Reason == v1alpha1.ReasonSuspended || stalled.Reason == v1alpha1.ReasonMoving || status.Divergence != nil:
		return "", ""
	case status.Failure == nil || status.Failure.Inputs == v1alpha1.Snapshot{} || status.Failure.Action == v1alpha1.ActionMove:
		// Any other failure gives way to a change of Configs.
		return stalled.Reason, "is stalled: " + stalled.Message
	default:
		return "", ""
	}
}

func inForce(c *v1alpha1.Config) string {
	switch version := configs.InForce(c); {
	case c.Spec.Forgotten:
		return "it is forgotten, and stays in force"
	case c.Spec.Rollback != nil:
		return fmt.Sprintf("version %d is in force; the spec's content is ignored until spec.rollback is removed, as `davit config set` does", c.Status.Version)
	case version != nil && version.Disabled:
		return fmt.Sprintf("version %d is in force, and switches it off", c.Status.Version)
	default:
		return fmt.Sprintf("version %d is in force", c.Status.Version)
	}
}
