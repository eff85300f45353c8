package survey

import (
	"fmt"
	"slices"

	"github.com/davit-io/davit/internal/node/cloud"
)

// Capacity is how much of a group serves, in its units.
type Capacity struct {
	Desired, Ready int
	// Launched counts all that is not in Standby.
	Launched int
	// Imminent counts the Ready Nodes whose instances are not in service yet. No watch tells when they are.
	Imminent int
	// Missing says of each instance that does not count why not.
	Missing []string
	// Failing has the ids of those whose Nodes are at fault.
	Failing []string
}

// Met reports whether the group is at capacity.
func (c Capacity) Met() bool { return c.Ready >= c.Desired }

// Capacity counts what serves. old lists the instances that were stale from the start: one of those that is broken
// holds nothing up, for replacing it is the cure. A stale replacement has no such excuse.
func (s *Survey) Capacity(old []string) Capacity {
	c := Capacity{Desired: s.Group.Desired}
	for _, m := range s.Machines {
		if m.State.Aside() {
			continue
		}
		c.Launched += m.Units
		fault := s.fault(m)
		switch {
		case fault != "" && m.Stale != "" && slices.Contains(old, m.ID), fault == "" && m.State == cloud.InService:
			c.Ready += m.Units
		case fault == "":
			c.Imminent += m.Units
			c.Missing = append(c.Missing, fmt.Sprintf("instance %s is %s", m.ID, m.State))
		default:
			c.Missing, c.Failing = append(c.Missing, fault), append(c.Failing, m.ID)
		}
	}
	return c
}

// fault says why a machine's Node does not count, or is empty.
func (s *Survey) fault(m Machine) string {
	switch {
	case m.Node == nil && m.State != cloud.InService:
		return fmt.Sprintf("instance %s (%s) is %s and has not joined the cluster", m.ID, m.From, m.State)
	case m.Node == nil:
		return fmt.Sprintf("instance %s (%s) has not joined the cluster", m.ID, m.From)
	case !IsReady(m.Node):
		return fmt.Sprintf("Node %s (%s) is not Ready", m.Node.Name, m.From)
	}
	if label := s.Settings.missingLabel(m.Node.Labels); label != "" && m.Stale == "" {
		return fmt.Sprintf("Node %s lacks the label %s of a readiness gate", m.Node.Name, label)
	}
	return ""
}
