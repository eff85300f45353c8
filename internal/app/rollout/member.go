package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A State is how a cluster stands.
type State string

// The states.
const (
	// StateWaiting is for a cluster that has yet to be given the wanted version.
	StateWaiting     State = "Waiting"
	StateUpdating    State = "Updating"
	StateReady       State = "Ready"
	StateFailed      State = "Failed"
	StateUnreachable State = "Unreachable"
	// StateSuspended is for an Instance that someone has suspended. The Rollout leaves it alone.
	StateSuspended State = "Suspended"
	// StateLeaving is for an Instance that is being deleted.
	StateLeaving State = "Leaving"
)

// errNotLoaded is for a version that is not in the World.
var errNotLoaded = errors.New("the version is not loaded")

// A member is a selected cluster, with what the Rollout has there.
type member struct {
	*World
	cluster *v1alpha1.Cluster
	// name is that of its Instance.
	name string
	// inst is nil unless there is one of the Rollout's own. With taken, there is another.
	inst  *v1alpha1.Instance
	taken bool
	mark  mark
	// configs are the Rollout's own, and foreign the Instance's others.
	configs, foreign []*v1alpha1.Config
	// has is the Instance's version as the cluster's present labels make it, if that can be told.
	has *Fit
	// unaffected tells whether the wanted version would leave its Instance and Configs as they are.
	unaffected func() bool

	state State
	// cause explains the state.
	cause v1alpha1.Cause
	// thaw is zero unless a freeze holds.
	thaw time.Time
}

func newMember(w *World, cluster *v1alpha1.Cluster, inst *v1alpha1.Instance, configs []*v1alpha1.Config) *member {
	m := &member{World: w, cluster: cluster, name: instanceName(w.Rollout.Name, cluster.Name), thaw: frozenUntil(w.Rollout.Spec.Freezes, cluster, w.Now)}
	for _, config := range configs {
		if owns(w.Rollout, config) {
			m.configs = append(m.configs, config)
		} else {
			m.foreign = append(m.foreign, config)
		}
	}
	slices.SortFunc(m.configs, func(a, b *v1alpha1.Config) int { return cmp.Compare(a.Name, b.Name) })
	var misfit error
	if m.taken = inst != nil && !owns(w.Rollout, inst); inst != nil && !m.taken {
		m.inst, m.mark = inst, markOf(inst)
		m.has, misfit = m.fit(m.mark.Version)
	}
	m.unaffected = sync.OnceValue(func() bool {
		wanted, err := m.fit(w.Rollout.Status.Version)
		return err == nil && m.has != nil && m.has.sameEffect(wanted)
	})
	m.state, m.cause = m.assess()
	if misfit != nil && !errors.Is(misfit, errNotLoaded) && (m.state == StateReady || m.mark.Staging) {
		m.state, m.cause = StateFailed, causeOf(misfit)
	}
	return m
}

func causeOf(misfit error) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: v1alpha1.ReasonRolloutInvalid, Message: misfit.Error()}
}

// fit gives a version as this cluster is to have it, or says why it cannot.
func (m *member) fit(number int) (*Fit, error) {
	version := m.Versions[number]
	if version == nil {
		return nil, errNotLoaded
	}
	if m.taken {
		return nil, fmt.Errorf("the Instance %s exists, and is not this Rollout's", m.name)
	}
	for _, wanted := range version.Configs {
		for _, other := range m.foreign {
			if other.ConfigName() == wanted.Name && !other.Spec.Forgotten || other.Name == configObjectName(m.name, wanted.Name) {
				return nil, fmt.Errorf("the Config %s of Instance %s exists, and is not this Rollout's", wanted.Name, m.name)
			}
		}
	}
	fit, err := version.fit(m.Rollout, number, m.cluster)
	if err != nil {
		return nil, err
	}
	return fit, nil
}

func readyOf(conditions []metav1.Condition) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(conditions, v1alpha1.ConditionReady), &metav1.Condition{})
}

// unchecked is true for a new Cluster, which is neither given anything nor passed over.
func (m *member) unchecked() bool { return readyOf(m.cluster.Status.Conditions).Status == "" }

func (m *member) assess() (State, v1alpha1.Cause) {
	switch reach := readyOf(m.cluster.Status.Conditions); {
	case m.unchecked():
		return StateUnreachable, v1alpha1.Cause{Reason: v1alpha1.ReasonClusterConnecting, Message: "not checked yet"}
	case reach.Status != metav1.ConditionTrue:
		return StateUnreachable, v1alpha1.Cause{Reason: reach.Reason, Message: reach.Message}
	case m.inst == nil && slices.ContainsFunc(m.configs, func(c *v1alpha1.Config) bool { return c.Status.InstanceUID != "" }):
		// They would pass for the next Instance's, and yet have no effect on it.
		return StateLeaving, v1alpha1.Cause{Message: "the Configs of its earlier Instance are being deleted"}
	case m.inst == nil:
		return StateWaiting, v1alpha1.Cause{}
	case m.inst.DeletionTimestamp != nil:
		return StateLeaving, v1alpha1.Cause{Message: "its earlier Instance is being deleted"}
	case m.mark.Staging:
		return StateUpdating, v1alpha1.Cause{Message: "writing its Configs"}
	case m.inst.Spec.Suspend:
		return StateSuspended, v1alpha1.Cause{Message: "the Instance " + m.name + " is suspended"}
	}
	state, cause := assessInstance(m.inst)
	if cause.Reason == v1alpha1.ReasonUnhealthy && m.Now.Before(startsUntil(m.inst)) {
		return StateUpdating, cause
	}
	if state != StateReady {
		return state, cause
	}
	if m.mark.rollingBack(m.inst) {
		return StateUpdating, cause
	}
	if revision := m.inst.Spec.RollbackTo; revision != 0 {
		return StateFailed, v1alpha1.Cause{Reason: v1alpha1.ReasonSuperseded, Message: fmt.Sprintf("someone has rolled the Instance %s back to revision %d", m.name, revision)}
	}
	return assessConfigs(m.configs)
}

func assessInstance(inst *v1alpha1.Instance) (State, v1alpha1.Cause) {
	status, ready := &inst.Status, readyOf(inst.Status.Conditions)
	said := v1alpha1.Cause{Reason: ready.Reason, Message: ready.Message}
	switch stalled := meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled); {
	case status.ObservedGeneration != inst.Generation:
		return StateUpdating, v1alpha1.Cause{Message: "about to start"}
	case ready.Status == metav1.ConditionTrue:
		return StateReady, v1alpha1.Cause{}
	case ready.Reason == v1alpha1.ReasonUnhealthy:
		said.Objects = status.Unhealthy
		return StateFailed, said
	case !stalled, status.Failure != nil && status.Failure.RecoverTo != 0:
		return StateUpdating, said
	case status.Failure != nil:
		// The condition has advice too, which is for an Instance on its own.
		return StateFailed, status.Failure.Cause
	}
	return StateFailed, said
}

// startsUntil is how long an Instance that waits for nothing has to become ready at first. It is zero for any other.
func startsUntil(inst *v1alpha1.Instance) time.Time {
	if inst == nil || inst.Spec.Wait != v1alpha1.WaitNone || len(inst.Status.History) == 0 {
		return time.Time{}
	}
	deployed, ready := inst.Status.History[len(inst.Status.History)-1].Time, readyOf(inst.Status.Conditions)
	if ready.Reason != v1alpha1.ReasonUnhealthy || ready.LastTransitionTime.After(deployed.Add(time.Second)) {
		return time.Time{}
	}
	return deployed.Add(v1alpha1.TimeoutOrDefault(inst.Spec.Timeouts.Ready))
}

// assessConfigs reports a failure only once all are at rest.
func assessConfigs(configs []*v1alpha1.Config) (State, v1alpha1.Cause) {
	state, cause := StateReady, v1alpha1.Cause{}
	for _, config := range configs {
		ready := readyOf(config.Status.Conditions)
		said := v1alpha1.Cause{Reason: ready.Reason, Message: fmt.Sprintf("Config %s: %s", config.ConfigName(), cmp.Or(ready.Message, "about to start"))}
		switch {
		case config.Status.ObservedGeneration != config.Generation:
			return StateUpdating, said
		// It may also be stalled by what the Instance was a moment ago.
		case config.Status.Failure != nil, ready.Reason == v1alpha1.ReasonSourceFailed:
			state, cause = StateFailed, said
		case ready.Status != metav1.ConditionTrue:
			return StateUpdating, said
		}
	}
	return state, cause
}

// available reports whether the cluster may be given a version.
func (m *member) available() bool {
	return m.state != StateUnreachable && m.state != StateSuspended && m.state != StateLeaving
}

// given reports whether the cluster has had its turn at the wanted version. One that failed before a retry has not.
func (m *member) given() bool {
	status := &m.Rollout.Status
	return m.inst != nil && m.state != StateLeaving && m.mark.Version == status.Version && (m.state != StateFailed || m.mark.Attempt == status.Attempt)
}

// astray reports whether the cluster has a version that never became good.
func (m *member) astray() bool {
	version := m.Rollout.Status.Find(m.mark.Version)
	return m.inst != nil && version != nil && !version.Good
}

// failure is the cluster's entry in the status, or nil.
func (m *member) failure() *v1alpha1.ClusterFailure {
	failures := m.Rollout.Status.Failures
	if i := slices.IndexFunc(failures, func(f v1alpha1.ClusterFailure) bool { return f.Cluster == m.cluster.Name }); i >= 0 {
		return &failures[i]
	}
	return nil
}
