package rollout

import (
	"cmp"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// A Prospect is what the wanted version means for one cluster.
type Prospect struct {
	Cluster string
	// Wave is 0 for a cluster that takes no turn.
	Wave int
	// Note says what would hold the change up.
	Note        string
	Unreachable bool
	// Instance and Configs are as they would be, and Content is what they need. Instance is nil if they stay as they are.
	Instance *v1alpha1.Instance
	Configs  []*v1alpha1.Config
	Content  []content.Blob
	// Misfit says why the cluster cannot take the version.
	Misfit error
	// Leaves is set for a cluster that is not selected any more.
	Leaves v1alpha1.DeletionPolicy
}

// Forecast says what would happen on each cluster if nothing failed, in the order in which it would.
func Forecast(w *World) []Prospect {
	d := newDecider(w)
	d.dismiss()
	var (
		waves map[*member]int
		all   []Prospect
	)
	if d.travelling() {
		waves = d.forecast()
	}
	for _, m := range d.members {
		p := Prospect{Cluster: m.cluster.Name, Wave: waves[m], Unreachable: m.state == StateUnreachable}
		fit, err := m.fit(d.status.Version)
		switch {
		case m.failure() != nil:
			p.Note = "the version has failed here, and is not tried again unasked"
		case err != nil:
			p.Misfit = err
		case m.inst == nil || fit.Stamp != m.mark.Stamp:
			var more []content.Blob
			p.Instance, p.Content = m.instanceWith(fit)
			p.Configs, more = m.configsWith(fit)
			p.Content, p.Note = append(p.Content, more...), d.holdUp(m)
		}
		all = append(all, p)
	}
	slices.SortStableFunc(all, func(a, b Prospect) int { return cmp.Compare(a.Wave, b.Wave) })
	for _, inst := range d.leaving {
		if inst.DeletionTimestamp == nil {
			all = append(all, Prospect{Cluster: inst.Spec.Cluster, Leaves: cmp.Or(d.spec.LeavePolicy, v1alpha1.DeletionOrphan)})
		}
	}
	return all
}

func (d *decider) holdUp(m *member) string {
	switch {
	case !m.available():
		return m.cause.Message
	case !m.thaw.IsZero():
		return "frozen" + d.until(m.thaw)
	}
	return ""
}
