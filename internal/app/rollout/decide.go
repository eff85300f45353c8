package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
)

const (
	defaultUnreachableTimeout = 10 * time.Minute
	// explainedFailures is how many failures keep their message, so that the status stays small.
	explainedFailures = 5
)

// A Decision is what follows from a World.
type Decision struct {
	Status v1alpha1.RolloutStatus
	// Steps are taken once the status is stored.
	Steps []Step
	// Turns counts the steps that give a version which is not good yet to a further cluster.
	Turns int
	// Wake is when time alone may change the decision. Zero means never.
	Wake time.Time
	// Done means that a deleted Rollout has nothing left.
	Done bool
	// Rows has one for each cluster, in the order of their turns.
	Rows []Row
}

// A decider holds a decision in the making.
type decider struct {
	*World
	Decision
	spec    *v1alpha1.RolloutSpec
	status  *v1alpha1.RolloutStatus
	members []*member
	// written has the members that this decision gives a version.
	written map[*member]bool
	// leaving has the Instances of clusters that are no longer selected.
	leaving []*v1alpha1.Instance
}

func newDecider(w *World) *decider {
	own := *w
	own.Rollout = w.Rollout.DeepCopy()
	d := &decider{World: &own, spec: &own.Rollout.Spec, status: &own.Rollout.Status, written: map[*member]bool{}}
	if d.status.Find(d.spec.RollbackTo) != nil {
		aim(d.status, d.spec.RollbackTo)
	}
	if d.spec.Retry != d.status.HandledRetry && d.spec.Retry != "" {
		d.status.Failures, d.status.HandledRetry = nil, d.spec.Retry
		d.status.Attempt++
	}
	d.members = own.members()
	return d
}

// Decide works out a Rollout's next status and steps. It changes nothing in the World. The spec must have passed [Check].
func Decide(w *World) Decision {
	d := newDecider(w)
	d.dismiss()
	if d.travelling() {
		d.noteFailures()
		d.advance()
	}
	for _, m := range d.members {
		d.wakeAt(m.thaw)
		d.wakeAt(startsUntil(m.inst))
		if !d.written[m] {
			d.tend(m)
		}
		if !d.written[m] {
			d.Steps = append(d.Steps, m.followUp()...)
		}
	}
	d.report()
	d.Status = *d.status
	return d.Decision
}

// FollowUps are the steps that finish what has been begun. They hold even for a spec that fails [Check].
func FollowUps(w *World) (steps []Step) {
	for _, m := range w.membersAmong(func(*v1alpha1.Cluster) bool { return true }) {
		steps = append(steps, m.followUp()...)
	}
	return steps
}

func (d *decider) travelling() bool { return d.status.Version != d.status.GoodVersion }

func (d *decider) halted() bool {
	return d.travelling() && len(d.status.Failures) > budget(d.spec, len(d.members))
}

func (d *decider) wakeAt(at time.Time) {
	if at.After(d.Now) && (d.Wake.IsZero() || at.Before(d.Wake)) {
		d.Wake = at
	}
}

func (d *decider) give(m *member, fit *Fit, unasked bool) {
	d.Steps = append(d.Steps, m.give(fit, unasked))
	d.written[m], m.state, m.cause = true, StateUpdating, v1alpha1.Cause{Message: "about to start"}
	m.mark.Version = fit.Version
}

// noteFailures records each cluster that has failed with the travelling version, in whichever wave it was.
func (d *decider) noteFailures() {
	for _, m := range d.members {
		if !m.given() || m.failure() != nil {
			continue
		}
		if m.state == StateFailed {
			d.fail(m, m.cause)
		}
		// The version may be what has cut it off.
		if m.state == StateUnreachable && !m.unchecked() {
			limit := cmp.Or(d.spec.UnreachableTimeout, &metav1.Duration{Duration: defaultUnreachableTimeout}).Duration
			deadline := readyOf(m.cluster.Status.Conditions).LastTransitionTime.Add(limit)
			if d.wakeAt(deadline); !deadline.After(d.Now) {
				d.fail(m, v1alpha1.Cause{Reason: m.cause.Reason, Message: fmt.Sprintf("unreachable for %s since it was given the version: %s", limit, m.cause.Message)})
			}
		}
	}
}

func (d *decider) fail(m *member, cause v1alpha1.Cause) {
	cause.Message, cause.Objects = condition.Cut(cause.Message), slices.Clone(cause.Objects[:min(len(cause.Objects), 1)])
	if len(d.status.Failures) >= explainedFailures {
		cause = v1alpha1.Cause{Reason: cause.Reason}
	}
	d.status.Failures = append(d.status.Failures, v1alpha1.ClusterFailure{Cluster: m.cluster.Name, Cause: cause})
}

// carriers are the clusters that have the travelling version and have not failed. Only they fill a wave,
// so that a failure within the budget does not let a wave pass untried.
func (d *decider) carriers() []*member {
	return d.filter(func(m *member) bool { return (m.given() || d.written[m]) && m.failure() == nil })
}

// candidates are the clusters that have yet to take their turn. Those that have an unproven version come
// first, as they have least to lose. Those that can be given the good one instead come late, and those that
// the version does not change come last, as they can show nothing about it.
func (d *decider) candidates() []*member {
	waiting := d.filter(func(m *member) bool { return !m.given() && !d.written[m] && m.failure() == nil })
	rank := func(m *member) int {
		switch {
		case m.astray():
			return 0
		case d.status.GoodVersion != 0 && (m.inst == nil || m.inst.Status.Revision == 0):
			return 2
		case m.unaffected():
			return 3
		}
		return 1
	}
	slices.SortStableFunc(waiting, func(a, b *member) int { return cmp.Compare(rank(a), rank(b)) })
	return waiting
}

func (d *decider) filter(keep func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(d.members), func(m *member) bool { return !keep(m) })
}

// advance fills the open wave, and opens the next ones as far as they are due.
func (d *decider) advance() {
	sizes := quotas(d.spec.Waves, len(d.members))
	d.status.Wave = min(max(d.status.Wave, 1), len(sizes))
	if d.spec.Paused || d.Versions[d.status.Version] == nil || slices.ContainsFunc(d.members, (*member).unchecked) {
		return
	}
	for !d.halted() {
		last := d.status.Wave == len(sizes)
		d.fill(sizes[d.status.Wave-1])
		if d.halted() || !d.waveReady(sizes[d.status.Wave-1], last) {
			break
		}
		if !d.soaked() {
			return
		}
		d.status.SoakingSince = nil
		if last {
			d.status.Wave, d.status.GoodVersion, d.status.Find(d.status.Version).Good = 0, d.status.Version, true
			return
		}
		d.status.Wave++
	}
	d.status.SoakingSince = nil
}

// fill gives the version to clusters until the wave has its quota. If some cannot take it, and that halts the Rollout, none gets it.
func (d *decider) fill(quota int) {
	var (
		chosen []*member
		fits   []*Fit
	)
	carriers, candidates := len(d.carriers()), d.candidates()
	for _, m := range candidates {
		// The first to carry a version must be one that it changes, if there is any.
		noCanary := carriers+len(chosen) == 0 && m.unaffected() && !candidates[0].unaffected()
		if carriers+len(chosen) >= quota || noCanary || d.halted() {
			break
		}
		if !m.available() || !m.thaw.IsZero() {
			continue
		}
		if fit, err := m.fit(d.status.Version); err != nil {
			d.fail(m, causeOf(err))
		} else {
			chosen, fits = append(chosen, m), append(fits, fit)
		}
	}
	if d.halted() {
		return
	}
	for i, m := range chosen {
		d.give(m, fits[i], false)
		d.Turns++
	}
}

// waveReady reports whether a wave has its clusters, and all are ready. Only the last wave does without those
// that are unavailable: otherwise, while most clusters are away, a few would vouch for a version that all then get at once.
func (d *decider) waveReady(quota int, last bool) bool {
	carriers := d.carriers()
	missing := slices.ContainsFunc(d.candidates(), func(m *member) bool { return m.available() || !last })
	return len(carriers) > 0 && (len(carriers) >= quota || !missing) &&
		!slices.ContainsFunc(carriers, func(m *member) bool { return m.state != StateReady })
}

func (d *decider) soaked() bool {
	if d.spec.Soak == nil || d.spec.Soak.Duration <= 0 {
		return true
	}
	since := d.status.SoakingSince
	// An Instance may have lapsed and recovered between two looks, or while no operator ran.
	if since == nil || slices.ContainsFunc(d.carriers(), func(m *member) bool { return d.readySince(m).After(since.Time) }) {
		since = new(metav1.NewMicroTime(d.Now.Truncate(time.Microsecond)))
	}
	d.status.SoakingSince = since
	d.wakeAt(d.soakEnd())
	return !d.soakEnd().After(d.Now)
}

// readySince leaves out a time that another operator's clock has put in the future.
func (d *decider) readySince(m *member) time.Time {
	if since := readyOf(m.inst.Status.Conditions).LastTransitionTime; !since.After(d.Now) {
		return since.Time
	}
	return time.Time{}
}

func (d *decider) soakEnd() time.Time {
	return d.status.SoakingSince.Add(cmp.Or(d.spec.Soak, &metav1.Duration{}).Duration)
}

// tend does for a cluster what takes no turn in a wave.
func (d *decider) tend(m *member) {
	if fit, unasked := d.fitDue(m); fit != nil {
		d.give(m, fit, unasked)
	}
}

// fitDue adapts the version that is due, if one is. A cluster that cannot take it has failed.
func (d *decider) fitDue(m *member) (fit *Fit, unasked bool) {
	number, unasked := d.due(m)
	if number == 0 || !m.available() {
		return nil, false
	}
	fit, err := m.fit(number)
	if err != nil && !errors.Is(err, errNotLoaded) {
		m.state, m.cause = StateFailed, causeOf(err)
	}
	return fit, unasked
}

// due is the version that a cluster is to be given outside the waves, or 0.
func (d *decider) due(m *member) (number int, unasked bool) {
	good, failed, frozen := d.status.GoodVersion, m.failure() != nil, !m.thaw.IsZero()
	switch {
	case m.inst == nil && !frozen:
		return good, false
	case m.inst == nil:
	case failed && m.mark.Version == d.status.Version && m.state != StateUpdating && m.mark.whyKept(m.inst) == "":
		return d.fallback(m), true
	case failed:
	case !d.travelling() && m.astray():
		// An undo mends an incident, and so waits for nothing.
		return good, false
	case frozen || d.spec.Paused:
	case !d.travelling() && !m.given():
		return good, false
	case m.has != nil && (m.has.Stamp != m.mark.Stamp || m.lacksConfig()):
		return m.mark.Version, false
	}
	return 0, false
}

// fallback is the version that a failed cluster goes back to, or 0.
func (d *decider) fallback(m *member) int {
	for _, number := range []int{m.mark.Before.Version, d.status.GoodVersion} {
		if number != d.status.Version && d.status.Find(number) != nil {
			return number
		}
	}
	return 0
}
