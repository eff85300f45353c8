package workflow

import (
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/lower"
)

func state(name string) Activity { return Activity{Kind: SetStateActivity, Name: name} }

func call(operation string) Activity {
	return Activity{Kind: CallActivity, Name: "tosca.interfaces.node.lifecycle." + operation}
}

var (
	starting = []Activity{state("starting"), call("Standard.start"), state("started")}
	stopping = []Activity{state("stopping"), call("Standard.stop"), state("stopped")}

	// sequences holds what one node does in each standard workflow.
	sequences = map[string][]Activity{
		Install: slices.Concat([]Activity{
			state("initial"), state("creating"), call("Standard.create"), state("created"), state("configuring"), state("configured"),
		}, starting),
		Uninstall: slices.Concat(stopping, []Activity{state("deleting"), call("Standard.delete"), state("deleted")}),
		Start:     starting,
		Stop:      stopping,
		Run:       {state("submitting"), call("Runnable.submit"), state("submitted"), state("executing"), call("Runnable.run"), state("executed")},
		Cancel:    {state("cancelling"), call("Runnable.cancel"), state("cancelled")},
	}
)

// Complete derives the standard workflows that are absent or empty, and checks that every workflow has a plan.
func (s *Set) Complete(lowered *lower.Topology, warnings *document.Warnings) error {
	s.lowered = lowered
	for name := range sequences {
		if s.isWritten(name) {
			continue
		}
		steps := derive(name, lowered.Nodes)
		if len(steps) == 0 && (name == Run || name == Cancel) {
			continue
		}
		if s.byName[name] == nil {
			s.byName[name] = &Workflow{Name: name}
		}
		s.byName[name].Derived, s.byName[name].Steps = true, steps
	}
	return s.check(warnings)
}

// derive makes one step for each node, which keeps a plan's record small.
func derive(workflow string, nodes []*lower.Node) []Step {
	var steps []Step
	// nearest holds, for each node, its own step or else the closest ones among what it depends on.
	nearest := map[string][]int{}
	for _, n := range nodes {
		var earlier []int
		for _, name := range n.DependsOn {
			earlier = append(earlier, nearest[name]...)
		}
		slices.Sort(earlier)
		earlier = slices.Compact(earlier)
		if n.Idle || n.Unit != n.Name || ((workflow == Run || workflow == Cancel) && n.Kind != lower.Job) {
			nearest[n.Name] = earlier
			continue
		}
		step := Step{Name: n.Name + "_" + workflow, Target: n.Name, Activities: sequences[workflow]}
		for _, i := range earlier {
			switch workflow {
			case Install, Start, Run:
				steps[i].OnSuccess = append(steps[i].OnSuccess, step.Name)
			case Uninstall, Stop:
				step.OnSuccess = append(step.OnSuccess, steps[i].Name)
			}
		}
		nearest[n.Name], steps = []int{len(steps)}, append(steps, step)
	}
	sortSteps(steps)
	return steps
}
