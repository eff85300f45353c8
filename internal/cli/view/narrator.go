package view

import (
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// A narrator turns the successive states of an Instance into steps, and tells each once.
type narrator struct {
	// past is the operation that had ended before the first state.
	past string
	// told has the last version of each step. It is nil before the first state.
	told map[string]step
	// open has the steps that are under way.
	open []step
	// openIn is the operation that they belong to.
	openIn string
}

// observe returns the steps that are new or have changed.
func (n *narrator) observe(inst *v1alpha1.Instance) []step {
	if n.told == nil {
		n.told = map[string]step{}
		if op := inst.Status.LastOperation; op != nil {
			n.past = op.ID
		}
	}
	var steps []step
	for _, op := range []*v1alpha1.Operation{inst.Status.LastOperation, inst.Status.Operation} {
		if op != nil && op.ID != n.past {
			own := operationSteps(inst, op)
			steps = slices.Concat(steps, n.closed(op, own), own)
		}
	}
	for _, former := range inst.Status.Former {
		if former.Operation != nil {
			steps = append(steps, formerSteps(former)...)
		}
	}
	if hold := client.HoldOf(inst); hold != nil {
		steps = append(steps, step{id: "hold", state: underWay, text: capitalized(hold.String())})
	}

	var news []step
	n.open, n.openIn = nil, ""
	if op := inst.Status.Operation; op != nil {
		n.openIn = op.ID
	}
	for _, s := range steps {
		if s.state == underWay {
			n.open = append(n.open, s)
		}
		// A step that has ended stays so, whatever later states add to its text.
		if was, ok := n.told[s.id]; !ok || was.state == underWay && was.text != s.text {
			news = append(news, s)
			n.told[s.id] = s
		}
	}
	return news
}

// trouble returns a remark, unless the operation has had one of the same kind about the object.
func (n *narrator) trouble(d v1alpha1.Diagnosis) []step {
	kind, _, _ := strings.Cut(d.Reason, ":")
	s := step{id: n.openIn + " " + d.String() + " " + kind, state: remark, text: explained(d.String(), podFault(d))}
	if _, told := n.told[s.id]; told || n.openIn == "" {
		return nil
	}
	n.told[s.id] = s
	return []step{s}
}

// closed ends the open steps that an operation lists no more.
func (n *narrator) closed(op *v1alpha1.Operation, listed []step) []step {
	if op.ID != n.openIn {
		return nil
	}
	var steps []step
	for _, s := range n.open {
		if op.Cause == nil && s.afterwards != "" && !slices.ContainsFunc(listed, func(other step) bool { return other.id == s.id }) {
			steps = append(steps, step{id: s.id, state: done, text: s.afterwards})
		}
	}
	if op.Cause != nil && op.Cause.Reason == v1alpha1.ReasonNotReady {
		for _, object := range op.Cause.Objects {
			id := op.ID + " " + string(v1alpha1.PhaseWaiting) + " " + object.String()
			steps = append(steps, step{id: id, state: broken, text: explained(object.String()+" is not ready", object.Message)})
		}
	}
	return steps
}
