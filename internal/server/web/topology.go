package web

import (
	"maps"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
	"github.com/davit-io/davit/internal/server/web/board"
)

type topologyPage struct {
	Heading heading
	*topologies.Details
	Graph graph
	// Gap says why the graph has no edges.
	Gap    string
	Recent []taskRow
}

type taskRow struct {
	v1alpha1.Task
	Title string
}

func showTopology(v *visitor) (*page, error) {
	t, err := topologies.On(v.hub).Get(v.ctx, v.key())
	if err != nil {
		return nil, err
	}
	data := topologyPage{Heading: headingOf(t), Details: topologies.DetailsOf(t)}
	templates, err := topologies.On(v.observer(t.Spec.ServiceAccountName)).Nodes(v.ctx, t)
	if err != nil && len(t.Status.Nodes) > 0 {
		data.Gap = client.Brief(err)
	}
	data.Graph = graphOf(t, templates)
	for _, task := range slices.Backward(t.Status.Tasks) {
		data.Recent = append(data.Recent, taskRow{task, topologies.TaskName(&task)})
	}
	data.Heading.offer("retry", len(data.Recent) > 0 && data.Recent[0].State == v1alpha1.TaskFailed)
	return &page{Template: "topology", Title: t.Name, Data: data, concerns: about(board.Topologies, v.key())}, nil
}

func proposeOnTopology(v *visitor) (*proposal, error) {
	if v.PathValue("action") != "retry" {
		return nil, errNoPage
	}
	t, err := topologies.On(v.hub).Get(v.ctx, v.key())
	if err != nil {
		return nil, err
	}
	id, err := topologies.ChooseTask(t, "", v1alpha1.TaskFailed)
	if err != nil {
		return nil, err
	}
	task := t.Status.Task(id)
	left := slices.DeleteFunc(slices.Sorted(maps.Keys(task.Steps)), func(name string) bool { return task.Steps[name] == v1alpha1.StepDone })
	return &proposal{
		object: t, basis: id, Remarks: enumerate("Steps that are not done", left),
		Effect:  "The task to " + topologies.TaskName(task) + " goes on. The steps that are done are not repeated.",
		Command: topologies.Command("resume", v.key(), id),
		submit: func() error {
			if err := v.hub.CheckOperator(v.ctx); err != nil {
				return err
			}
			request, written, err := topologies.On(v.hub).Ask(v.ctx, t, v1alpha1.TopologyRequest{Action: v1alpha1.AskResume, Task: id})
			if err == nil {
				_, err = topologies.On(v.hub).AwaitAnswer(v.ctx, written, request)
			}
			return err
		},
	}, nil
}
