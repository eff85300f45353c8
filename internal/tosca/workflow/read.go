package workflow

import (
	"cmp"
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/graph"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
)

// Read reads the written workflows.
func Read(source *model.Topology, warnings *document.Warnings) (*Set, error) {
	s := &Set{source: source, byName: map[string]*Workflow{}, targets: map[string]bool{}, inlined: map[string]bool{}}
	isEditorForm := source.Workflows != nil && lower.IsEditorForm(source)
	for _, written := range source.Workflows.Entries() {
		steps := written.Get("steps")
		if err := cmp.Or(written.Expect(document.Map), expectSteps(steps)); err != nil {
			return nil, err
		}
		w := &Workflow{Name: written.Key(), Inputs: parameters(written.Get("inputs")), Outputs: parameters(written.Get("outputs")), source: written}
		s.byName[w.Name] = w
		// The editor's own order starts a unit before its containers, which are one object here.
		if isEditorForm && sequences[w.Name] != nil && len(steps.Entries()) > 0 {
			warnings.Add(written, "is replaced by a derived workflow, as Alien4Cloud does when it lowers the editor form")
			continue
		}
		for _, entry := range steps.Entries() {
			step, err := s.readStep(entry, warnings)
			if err != nil {
				return nil, err
			}
			w.Steps = append(w.Steps, step)
		}
		sortSteps(w.Steps)
		if err := w.checkEdges(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func expectSteps(steps *document.Node) error {
	if steps.Kind() == document.List && len(steps.Items()) == 0 {
		return nil
	}
	return steps.Expect(document.Map)
}

func sortSteps(steps []Step) {
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(a.Name, b.Name) })
}

// HasSteps reports whether some workflow will have a step for a node.
func (s *Set) HasSteps(node string, isJob bool) bool {
	return s.targets[node] || !s.isWritten(Install) || (isJob && !s.isWritten(Run))
}

func (s *Set) isWritten(name string) bool {
	return s.byName[name] != nil && len(s.byName[name].Steps) > 0
}

func (s *Set) readStep(written *document.Node, warnings *document.Warnings) (Step, error) {
	target := written.Get("target", "node")
	step := Step{
		Name:               written.Key(),
		Target:             target.Text(),
		TargetRelationship: written.Get("target_relationship").Text(),
		OperationHost:      written.Get("operation_host").Text(),
		OnSuccess:          namesIn(written.Get("on_success", "on-success")),
		OnFailure:          namesIn(written.Get("on_failure", "on-failure")),
		OnCancel:           namesIn(written.Get("on_cancel", "on-cancel")),
		source:             written,
	}
	if err := written.Expect(document.Map); err != nil {
		return step, err
	}
	if target != nil && s.source.ByName[step.Target] == nil {
		return step, target.Errorf("there is no node %s", target)
	}
	if filter := written.Get("filter"); filter != nil {
		warnings.Add(filter, "has no effect: the step always runs")
	}
	s.targets[step.Target] = true
	for _, item := range written.Get("activities", "activity").AsList() {
		if len(item.Entries()) != 1 {
			return step, item.Errorf("an activity is a map of one key: set_state, call_operation, inline or delegate")
		}
		activity, err := readActivity(item.Entries()[0])
		if err != nil {
			return step, err
		}
		if target == nil && activity.Kind != InlineActivity {
			return step, written.Errorf("a step with %s needs a target", activity.Kind)
		}
		if activity.Kind == InlineActivity {
			s.inlined[activity.Name] = true
		}
		step.Activities = append(step.Activities, activity)
	}
	return step, nil
}

func readActivity(written *document.Node) (Activity, error) {
	activity := Activity{Kind: ActivityKind(written.Key()), Name: cmp.Or(written.Get("operation", "workflow"), written).Text(), source: written}
	switch {
	case !slices.Contains([]ActivityKind{SetStateActivity, CallActivity, InlineActivity, DelegateActivity}, activity.Kind):
		return activity, written.Errorf("the activity %s is unknown: use set_state, call_operation, inline or delegate", activity.Kind)
	case activity.Name == "":
		return activity, written.Errorf("needs the name of a state, an operation or a workflow")
	case activity.Kind == DelegateActivity && sequences[activity.Name] == nil:
		return activity, written.Errorf("cannot delegate %s: only the standard workflows have a default sequence", activity.Name)
	}
	return activity, nil
}

func namesIn(list *document.Node) []string {
	var names []string
	for _, item := range list.AsList() {
		names = append(names, item.String())
	}
	return names
}

func (w *Workflow) checkEdges() error {
	steps, names := map[string]*Step{}, make([]string, len(w.Steps))
	for i := range w.Steps {
		steps[w.Steps[i].Name], names[i] = &w.Steps[i], w.Steps[i].Name
	}
	successors := func(name string) []string {
		return slices.Concat(steps[name].OnSuccess, steps[name].OnFailure, steps[name].OnCancel)
	}
	for _, name := range names {
		for _, next := range successors(name) {
			if steps[next] == nil {
				return steps[name].source.Errorf("its successor %s is not a step of the workflow %s", next, w.Name)
			}
		}
	}
	if _, cycle := graph.Sort(names, successors); cycle != nil {
		return steps[cycle[0]].source.Errorf("steps follow each other in a cycle: %s", cycle)
	}
	return nil
}
