package client

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// ErrSuperseded means that someone else changed the Instance before a change had taken effect.
var ErrSuperseded = errors.New("was superseded")

// A goal is what a follower waits for.
type goal int

const (
	// goalDeployed is new inputs in force.
	goalDeployed goal = iota
	// goalRetried is the present inputs in force.
	goalRetried
	goalSuspended
	goalTested
	// goalForgotten is no former release in the status.
	goalForgotten
	// goalWatched is none: the follower only shows what happens.
	goalWatched
	goalGone
)

// A verdict says whether a follower is done, and with what result.
type verdict struct {
	done    bool
	outcome *v1alpha1.Outcome
	err     error
}

func failed(err error) verdict { return verdict{done: true, err: err} }

// judge decides from the Instance as it was submitted, and as it is now or was before it went.
func judge(goal goal, asked, now *v1alpha1.Instance, gone bool) verdict {
	switch goal {
	case goalGone:
		return judgeRemoval(asked, now, gone)
	case goalForgotten:
		return verdict{done: gone || now.Status.Handled.AbandonFormer == now.Spec.Requests.AbandonFormer}
	}
	if gone || terminating(now) {
		return failed(fmt.Errorf("the change of %s %w: the Instance has been deleted", KeyOf(asked), ErrSuperseded))
	}
	switch goal {
	case goalWatched:
		return verdict{}
	case goalSuspended:
		return verdict{done: now.Status.ObservedGeneration >= asked.Generation}
	case goalTested:
		return judgeTest(asked, now)
	default:
		return judgeDeployment(asked, now)
	}
}

func judgeRemoval(asked, now *v1alpha1.Instance, gone bool) verdict {
	orphan := func(inst *v1alpha1.Instance) bool { return inst.Spec.DeletionPolicy == v1alpha1.DeletionOrphan }
	switch {
	case gone && orphan(now) && !orphan(asked):
		return failed(fmt.Errorf("the uninstall of %s %w: it was abandoned, so objects may remain", KeyOf(asked), ErrSuperseded))
	case gone:
		return verdict{done: true}
	case terminating(now) && stalled(now):
		return failed(whyNotReady(now))
	}
	return verdict{}
}

func judgeDeployment(asked, now *v1alpha1.Instance) verdict {
	outcomes := slices.DeleteFunc(newOutcomes(asked, now), func(o v1alpha1.Outcome) bool { return o.Action == v1alpha1.ActionTest || o.Automatic })
	// A change of Configs that comes right after ours is someone else's.
	if configures := func(o v1alpha1.Outcome) bool { return o.Action == v1alpha1.ActionConfigure }; len(outcomes) > 0 && !configures(outcomes[0]) {
		outcomes = slices.DeleteFunc(outcomes, configures)
	}
	if !sameInputs(asked.Spec, now.Spec) {
		return judgeOvertaken(asked, now, outcomes)
	}
	// A later generation with the same inputs changed only a policy, so its result is ours.
	if !settled(now) {
		return verdict{}
	}
	ready := meta.FindStatusCondition(now.Status.Conditions, v1alpha1.ConditionReady)
	v := verdict{done: true}
	if n := len(outcomes); n > 0 && outcomes[n-1].Result == v1alpha1.ResultSucceeded {
		v.outcome = &outcomes[n-1]
	}
	switch {
	case now.Spec.Suspend && (v.outcome == nil || now.Status.Operation != nil):
		return failed(fmt.Errorf("%s was suspended before the change took effect: %s goes on with it", KeyOf(now), Command("resume", now)))
	case !now.Spec.Suspend && !Unhealthy(now) && (ready == nil || ready.Status != "True"):
		return failed(whyNotReady(now))
	}
	return v
}

// judgeOvertaken decides once a later spec has other inputs. What was asked for may still have run to its end.
func judgeOvertaken(asked, now *v1alpha1.Instance, outcomes []v1alpha1.Outcome) verdict {
	if i := slices.IndexFunc(outcomes, func(o v1alpha1.Outcome) bool { return o.Generation == asked.Generation }); i >= 0 {
		switch outcome := outcomes[i]; {
		case outcome.Result == v1alpha1.ResultSucceeded:
			return verdict{done: true, outcome: &outcome}
		case outcome.Result == v1alpha1.ResultSuperseded:
		case now.Status.Failure != nil && now.Status.Failure.Generation == asked.Generation:
			return failed(whyNotReady(now))
		default:
			return failed(outcomeFailure(now, outcome))
		}
	} else if op := now.Status.Operation; now.Status.ObservedGeneration < now.Generation || op != nil && op.Generation == asked.Generation {
		return verdict{}
	}
	return failed(fmt.Errorf("the change of %s %w by a later one (generation %d): see %s", KeyOf(now), ErrSuperseded, now.Generation, Command("status", now)))
}

func judgeTest(asked, now *v1alpha1.Instance) verdict {
	for _, outcome := range newOutcomes(asked, now) {
		if outcome.Action != v1alpha1.ActionTest || outcome.Generation < asked.Generation {
			continue
		}
		switch outcome.Result {
		case v1alpha1.ResultSucceeded:
			return verdict{done: true, outcome: &outcome}
		case v1alpha1.ResultSuperseded:
			return failed(fmt.Errorf("the test of %s %w by a change of its spec", KeyOf(now), ErrSuperseded))
		default:
			return failed(outcomeFailure(now, outcome))
		}
	}
	if settled(now) {
		_, why := stateOf(now)
		return failed(fmt.Errorf("the tests of %s did not run to their end: %s", KeyOf(now), why))
	}
	return verdict{}
}

// newOutcomes lists what has ended since the change was submitted.
func newOutcomes(asked, now *v1alpha1.Instance) []v1alpha1.Outcome {
	return slices.DeleteFunc(slices.Clone(now.Status.Outcomes), func(o v1alpha1.Outcome) bool {
		return slices.ContainsFunc(asked.Status.Outcomes, func(old v1alpha1.Outcome) bool { return equality.Semantic.DeepEqual(old, o) })
	})
}
