package survey

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/node/cloud"
)

// A turn orders stale machines.
type turn int

const (
	// What serves nothing goes first, so that it never stands in for the replacement of something that does.
	unjoined turn = iota
	unready
	setAside
	begun
	ordinary
	failedBefore
)

func turnOf(m Machine) turn {
	switch {
	case m.Node == nil:
		return unjoined
	case !IsReady(m.Node), m.suspect && !m.State.Aside():
		return unready
	case m.State.Aside():
		return setAside
	case m.Details.State == v1alpha1.InstanceInProgress:
		return begun
	case m.Details.State == v1alpha1.InstanceFailedDrain:
		return failedBefore
	}
	return ordinary
}

// BatchSize is the most nodes of a batch.
func (s *Survey) BatchSize() int {
	// Where capacity is not counted in instances, a share of it would be too many of them.
	nodes := s.Group.Desired
	if slices.ContainsFunc(s.Machines, func(m Machine) bool { return m.Units != 1 }) {
		nodes = len(s.Where(func(m Machine) bool { return !m.State.Aside() }))
	}
	size := s.Settings.size
	if s.Settings.percent {
		size = (size*nodes + 99) / 100
	}
	return max(min(size, nodes), 1)
}

// Surges reports whether a machine would be put in Standby. One with no Node serves nothing, and simply goes.
func (s *Survey) Surges(m Machine) bool {
	return s.Settings.Eager && m.Node != nil && !m.State.Aside()
}

// Unlimited is room for any number of replacements.
const Unlimited = math.MaxInt

// NextBatch picks from the stale machines. At most room of them may need a replacement beside them.
func (s *Survey) NextBatch(stale []Machine, first bool, room int) (batch []Machine) {
	size := s.BatchSize()
	if first && s.Settings.canary {
		size = 1
	}
	for rest := slices.Clone(stale); len(batch) < size && len(rest) > 0; {
		at := s.next(batch, rest)
		m := rest[at]
		if len(batch) > 0 && standsAlone(batch[0], m) || s.Surges(m) && room <= 0 {
			break
		}
		if s.Surges(m) {
			room--
		}
		batch, rest = append(batch, m), slices.Delete(rest, at, at+1)
	}
	return batch
}

// standsAlone keeps apart what must not share a batch. A batch's members are terminated together, so one that failed
// before would hold others back, and one that never joined would keep the group from the capacity that others wait for.
func standsAlone(first, next Machine) bool {
	a, b := turnOf(first), turnOf(next)
	return a != b && (a == unjoined || b == failedBefore)
}

// next goes round the zones if the strategy asks for it, and begins each round with the one that has the most left.
func (s *Survey) next(batch, rest []Machine) (best int) {
	taken, left := map[string]int{}, map[string]int{}
	if s.Settings.Uniform {
		taken, left = byZone(batch), byZone(rest)
	}
	for i, m := range rest {
		if b := rest[best]; cmp.Or(cmp.Compare(turnOf(m), turnOf(b)), cmp.Compare(taken[m.Zone], taken[b.Zone]), cmp.Compare(left[b.Zone], left[m.Zone])) < 0 {
			best = i
		}
	}
	return best
}

func byZone(machines []Machine) map[string]int {
	counts := map[string]int{}
	for _, m := range machines {
		counts[m.Zone]++
	}
	return counts
}

// Batches are all that it would take, if nothing changed meanwhile.
func (s *Survey) Batches(room int) (all [][]Machine) {
	for rest := s.Stale(); len(rest) > 0; {
		batch := s.NextBatch(rest, len(all) == 0, max(room, 1))
		all = append(all, batch)
		ids := IDs(batch)
		rest = slices.DeleteFunc(rest, func(m Machine) bool { return slices.Contains(ids, m.ID) })
	}
	return all
}

// Unsettled says of the first stale machine that is still starting what it is waited for, and until when if that is known.
// No batch is picked before it is clear whether such a one serves.
func (s *Survey) Unsettled() (why string, until time.Time) {
	for _, m := range s.Stale() {
		switch due := m.Details.Launched.Add(s.Settings.JoinTime()); {
		case m.Node == nil && s.Now.Before(due):
			return fmt.Sprintf("the stale instance %s may still join the cluster, until %s", m.ID, due.UTC().Format(time.RFC3339)), due
		// EC2 does not know the launch time of one that is very new.
		case (m.Node != nil || m.Details.Launched.IsZero()) && m.State != cloud.InService && !m.State.Aside():
			return fmt.Sprintf("the stale instance %s is %s", m.ID, m.State), time.Time{}
		}
	}
	return "", time.Time{}
}

// EmptiesLoadBalancers reports whether Standby for a batch leaves the group's load balancers without a target.
func (s *Survey) EmptiesLoadBalancers(batch []Machine) bool {
	serving := s.Where(func(m Machine) bool { return m.State == cloud.InService })
	ids := IDs(batch)
	return s.Group.HasLoadBalancers && slices.ContainsFunc(batch, s.Surges) &&
		!slices.ContainsFunc(serving, func(m Machine) bool { return !slices.Contains(ids, m.ID) })
}
