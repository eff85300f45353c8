package web

import (
	"fmt"
	"slices"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/rotations"
	"github.com/davit-io/davit/internal/server/web/board"
)

type rotationPage struct {
	Heading heading
	rotations.Summary
	Stages []stage
}

// A stage has the nodes that are at some neighbouring steps.
type stage struct {
	Title string
	steps []upgrademgr.Step
	Nodes []stagedNode
}

type stagedNode struct {
	upgrademgr.Member
	Status board.Status
}

func stagesOf(s rotations.Summary) []stage {
	stages := []stage{
		{Title: "Waiting", steps: []upgrademgr.Step{""}},
		{Title: "Making room", steps: []upgrademgr.Step{upgrademgr.StepKickoff, upgrademgr.StepDesiredNodeReady}},
		{Title: "Draining", steps: []upgrademgr.Step{upgrademgr.StepPreDrainScript, upgrademgr.StepDrain, upgrademgr.StepPostDrainScript, upgrademgr.StepPostWait}},
		{Title: "Terminating", steps: []upgrademgr.Step{upgrademgr.StepTerminate, upgrademgr.StepPostTerminate, upgrademgr.StepTerminated}},
		{Title: "Replaced", steps: []upgrademgr.Step{upgrademgr.StepCompleted}},
	}
	for _, m := range s.Nodes {
		status := board.Status{Tone: board.Busy, Word: string(m.Step)}
		switch {
		case m.Step == "":
			status = board.Status{Tone: board.Idle, Word: "waiting"}
		case m.Step == upgrademgr.StepCompleted:
			status.Tone = board.Ready
		case s.Status == upgrademgr.PhaseError:
			status = board.Status{Tone: board.Failing, Word: "stopped at " + status.Word}
		case board.Held(m):
			status = board.Status{Tone: board.Attention, Word: status.Word + " is held"}
		}
		at := max(slices.IndexFunc(stages, func(st stage) bool { return slices.Contains(st.steps, m.Step) }), 0)
		stages[at].Nodes = append(stages[at].Nodes, stagedNode{m, status})
	}
	return stages
}

// rotation takes no group's name for the rotation's, as the commands do: a page stays with one object.
func (v *visitor) rotation() (*upgrademgr.RollingUpgrade, error) {
	if err := client.CheckKey(v.key()); err != nil {
		return nil, err
	}
	ru := &upgrademgr.RollingUpgrade{}
	return ru, v.hub.Hub().Get(v.ctx, v.key(), ru)
}

func showRotation(v *visitor) (*page, error) {
	ru, err := v.rotation()
	if err != nil {
		return nil, err
	}
	s := rotations.Summarize(ru)
	data := rotationPage{Heading: headingOf(ru), Summary: s, Stages: stagesOf(s)}
	data.Heading.offer("retry", s.Status == upgrademgr.PhaseError)
	data.Heading.offer("pause", !s.Status.Ended() && !ru.Spec.Paused)
	data.Heading.offer("resume", !s.Status.Ended() && ru.Spec.Paused)
	return &page{Template: "rotation", Title: ru.Name, Data: data, concerns: about(board.Rotations, v.key())}, nil
}

func proposeOnRotation(v *visitor) (*proposal, error) {
	ru, err := v.rotation()
	if err != nil {
		return nil, err
	}
	var batch, waiting []string
	for _, m := range ru.Status.Batch {
		if m.Step != upgrademgr.StepCompleted {
			batch = append(batch, fmt.Sprintf("%s (%s)", m.Name(), m.Step))
		}
	}
	for _, node := range ru.Status.Waiting {
		waiting = append(waiting, node.Name())
	}
	p := &proposal{object: ru, basis: string(ru.Status.CurrentStatus)}
	switch v.PathValue("action") {
	case "pause":
		p.Effect, p.Command = "No further drain begins. A batch that is already draining goes on to its end.", rotations.Command("pause", ru)
		p.Remarks = slices.Concat(enumerate("In the batch", batch), enumerate("Held back", waiting))
		p.submit = func() error { _, err := rotations.On(v.hub).Pause(v.ctx, v.key()); return err }
	case "resume", "retry":
		p.Effect, p.Command = "The group's stale nodes are drained, and their instances terminated.", rotations.Command("resume", ru)
		p.Remarks = enumerate("Last seen to be stale", slices.Concat(batch, waiting))
		p.submit = func() error { _, err := rotations.On(v.hub).Resume(v.ctx, v.key()); return err }
	default:
		return nil, errNoPage
	}
	return p, nil
}
