package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
)

// A Row says how one cluster stands.
type Row struct {
	Cluster  string `json:"cluster"`
	Instance string `json:"instance"`
	// Version is the one that it was last given, or 0.
	Version int   `json:"version,omitempty"`
	State   State `json:"state"`
	// Wave is the one that it is expected in, while it waits for a travelling version.
	Wave    int    `json:"wave,omitempty"`
	Message string `json:"message,omitempty"`
}

// Survey says how each cluster stands. Unlike a Decision's rows, these take no step for granted.
func Survey(w *World) []Row {
	d := newDecider(w)
	d.dismiss()
	for _, m := range d.members {
		d.fitDue(m)
	}
	d.report()
	return d.Rows
}

// forecast puts each cluster that has yet to take its turn in a wave, if nothing changes.
func (d *decider) forecast() map[*member]int {
	sizes, waves := quotas(d.spec.Waves, len(d.members)), map[*member]int{}
	wave, count := min(max(d.status.Wave, 1), len(sizes)), len(d.carriers())
	ready := func(m *member) bool { return m.available() && m.thaw.IsZero() }
	candidates := d.candidates()
	for _, turn := range []bool{true, false} {
		for _, m := range candidates {
			if ready(m) != turn {
				continue
			}
			for count++; count > sizes[wave-1] && wave < len(sizes); {
				wave++
			}
			waves[m] = wave
		}
	}
	return waves
}

func (d *decider) row(m *member, wave int) Row {
	row := Row{Cluster: m.cluster.Name, Instance: m.name, Version: m.mark.Version, State: m.state, Message: m.cause.Message}
	switch failure := m.failure(); {
	case failure != nil:
		row.State, row.Message = StateFailed, fmt.Sprintf("%s; %s", Explain(failure.Cause), d.aftermath(m))
	case m.state == StateFailed && (m.given() || !d.travelling()):
		row.Message = Explain(m.cause)
	case m.available() && !m.given() && !d.written[m] && (m.state != StateUpdating || !d.travelling()):
		row.State, row.Wave = StateWaiting, wave
		if !m.thaw.IsZero() {
			row.Message = "frozen" + d.until(m.thaw)
		}
	}
	return row
}

// Explain gives a cause in one line.
func Explain(cause v1alpha1.Cause) string {
	text := strings.TrimSuffix(cmp.Or(cause.Message, cause.Reason), ".")
	if len(cause.Objects) > 0 && !strings.Contains(text, cause.Objects[0].Reason) {
		text += " (" + cause.Objects[0].Reason + ")"
	}
	return text
}

// aftermath says what has become of a cluster that failed.
func (d *decider) aftermath(m *member) string {
	switch back := m.mark.Version != d.status.Version; {
	case m.inst == nil:
		return "nothing was installed"
	case back && m.failure().Reason == v1alpha1.ReasonRolloutInvalid && m.state != StateUpdating:
		return fmt.Sprintf("it stays on version %d", m.mark.Version)
	case back && m.state == StateReady:
		return fmt.Sprintf("it is back on version %d", m.mark.Version)
	case back && m.state == StateFailed:
		return fmt.Sprintf("version %d does not work there either: %s", m.mark.Version, Explain(m.cause))
	case back:
		return fmt.Sprintf("it is going back to version %d", m.mark.Version)
	case d.fallback(m) == 0:
		return "it is left so, as no other version was ever good"
	case m.mark.whyKept(m.inst) != "":
		return "it was not put back, as " + m.mark.whyKept(m.inst)
	}
	return "it will be put back when it can be"
}

func (d *decider) until(thaw time.Time) string {
	if thaw.Equal(never) {
		return " with no end"
	}
	if thaw.Sub(d.Now) >= horizon && slices.ContainsFunc(d.spec.Freezes, func(f v1alpha1.Freeze) bool { return f.Start != "" || f.Days != nil }) {
		return " for more than a week"
	}
	return " until " + thaw.UTC().Format(time.RFC3339)
}

func (d *decider) report() {
	var waves map[*member]int
	if d.travelling() && !d.halted() {
		waves = d.forecast()
	}
	d.status.Clusters, d.status.Updated = len(d.members), 0
	for _, m := range d.members {
		row := d.row(m, waves[m])
		if d.Rows = append(d.Rows, row); row.State == StateReady && row.Version == d.status.Version {
			d.status.Updated++
		}
	}
	for _, inst := range d.leaving {
		message := "it is uninstalled after the pause or freeze"
		if inst.DeletionTimestamp != nil || inst.Spec.DeletionPolicy != "" || d.spec.LeavePolicy != v1alpha1.DeletionDelete {
			message = readyOf(inst.Status.Conditions).Message
		}
		d.Rows = append(d.Rows, Row{Cluster: inst.Spec.Cluster, Instance: inst.Name, Version: markOf(inst).Version, State: StateLeaving, Message: message})
	}
	summarize := d.summarizeRest
	if d.travelling() {
		summarize = d.summarizeTravel
	}
	enter, reason, message := summarize()
	d.status.ObservedGeneration = d.Rollout.Generation
	enter(&d.status.Conditions, d.Rollout.Generation, reason, message)
}

func (d *decider) in(states ...State) []Row {
	return slices.DeleteFunc(slices.Clone(d.Rows), func(r Row) bool { return !slices.Contains(states, r.State) })
}

// naming gives the first of some rows, and counts the others.
func naming(rows []Row) string {
	text := rows[0].Cluster
	if len(rows) > 1 {
		text += fmt.Sprintf(" and %d more", len(rows)-1)
	}
	return text
}

func explaining(rows []Row) string {
	if len(rows) > 1 {
		return fmt.Sprintf("%s. %s: %s", naming(rows), rows[0].Cluster, rows[0].Message)
	}
	return rows[0].Cluster + ": " + rows[0].Message
}

// NoClusters says that a spec selects nothing.
func NoClusters(spec *v1alpha1.RolloutSpec) string {
	if spec.Template.ServiceAccountName != "" {
		return "no Cluster that has a grant for this namespace matches the selector"
	}
	return "no Cluster matches the selector"
}

func (d *decider) summarizeTravel() (condition.State, string, string) {
	if d.Rollout.DeletionTimestamp != nil || len(d.members) == 0 {
		return d.summarizeRest()
	}
	where := fmt.Sprintf("version %d, wave %d of %d", d.status.Version, d.status.Wave, len(quotas(d.spec.Waves, len(d.members))))
	updating, waiting := d.filter(func(m *member) bool {
		return m.state == StateUpdating && (m.given() || m.failure() != nil || d.written[m])
	}), d.candidates()
	frozen := slices.DeleteFunc(slices.Clone(waiting), func(m *member) bool { return m.thaw.IsZero() || !m.available() })
	switch away := d.in(StateUnreachable, StateSuspended, StateLeaving); {
	case d.halted() && len(updating) > 0:
		return condition.Reconciling, v1alpha1.ReasonHalted, where + ": halting, as " + d.failures()
	case d.halted(), len(d.status.Failures) > 0 && len(waiting)+len(d.carriers())+len(updating) == 0:
		return condition.Stalled, v1alpha1.ReasonHalted, where + ": halted, as " + d.failures()
	case d.spec.Paused:
		return condition.Stalled, v1alpha1.ReasonPaused, fmt.Sprintf("%s: paused, with %d of %d clusters updated", where, d.status.Updated, len(d.members))
	case len(updating) > 0:
		return condition.Reconciling, v1alpha1.ReasonProgressing, fmt.Sprintf("%s: %d of %d clusters updated, %d under way", where, d.status.Updated, len(d.members), len(updating))
	case d.status.SoakingSince != nil:
		return condition.Reconciling, v1alpha1.ReasonSoaking, where + ": soaking until " + d.soakEnd().UTC().Format(time.RFC3339)
	case len(frozen) > 0:
		first := slices.MinFunc(frozen, func(a, b *member) int { return a.thaw.Compare(b.thaw) })
		return condition.Reconciling, v1alpha1.ReasonFrozen, where + ": frozen" + d.until(first.thaw)
	case len(away) > 0:
		return condition.Reconciling, v1alpha1.ReasonWaiting, where + ": waiting for " + explaining(away)
	}
	return condition.Reconciling, v1alpha1.ReasonProgressing, where + ": about to start"
}

func (d *decider) failures() string {
	first := d.status.Failures[0]
	text := fmt.Sprintf("%d of %d clusters failed, and maxFailures allows %d. %s: %s", len(d.status.Failures), len(d.members), budget(d.spec, len(d.members)), first.Cluster, Explain(first.Cause))
	if i := slices.IndexFunc(d.members, func(m *member) bool { return m.cluster.Name == first.Cluster }); i >= 0 {
		text += "; " + d.aftermath(d.members[i])
	}
	return text
}

func (d *decider) summarizeRest() (condition.State, string, string) {
	has := fmt.Sprintf("version %d is on %d of %d clusters", d.status.Version, d.status.Updated, len(d.members))
	updating, failed, waiting, leaving := d.in(StateUpdating), d.in(StateFailed), d.in(StateWaiting), d.in(StateLeaving)
	switch {
	case d.Rollout.DeletionTimestamp != nil && len(leaving) > 0:
		return condition.Reconciling, v1alpha1.ReasonProgressing, "being deleted: waiting for " + explaining(leaving)
	case len(d.members) == 0:
		return condition.Reconciling, v1alpha1.ReasonNoClusters, NoClusters(d.spec)
	case len(updating) > 0:
		return condition.Reconciling, v1alpha1.ReasonProgressing, fmt.Sprintf("%s, %d under way", has, len(updating))
	case len(failed) > budget(d.spec, len(d.members)):
		return condition.Stalled, v1alpha1.ReasonClustersFailed, has + ", and has failed on " + explaining(failed)
	case len(waiting) > 0 && d.spec.Paused:
		return condition.Stalled, v1alpha1.ReasonPaused, has + ", and paused"
	case len(waiting) > 0 && waiting[0].Message != "":
		return condition.Reconciling, v1alpha1.ReasonFrozen, has + "; waiting for " + explaining(waiting)
	case len(waiting) > 0, slices.ContainsFunc(d.members, (*member).unchecked):
		return condition.Reconciling, v1alpha1.ReasonProgressing, has
	}
	for _, state := range []State{StateFailed, StateUnreachable, StateSuspended, StateLeaving} {
		if rows := d.in(state); len(rows) > 0 {
			has += fmt.Sprintf("; %s: %s", strings.ToLower(string(state)), naming(rows))
		}
	}
	if d.spec.RollbackTo != 0 {
		has += "; spec.rollbackTo pins it"
	}
	if d.spec.Paused {
		has += "; paused"
	}
	return condition.Ready, v1alpha1.ReasonSucceeded, has
}
