package workflow

import (
	"slices"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
)

// check plans each written workflow as far as that goes without its inputs.
func (s *Set) check(warnings *document.Warnings) error {
	p := &planner{Set: s}
	for _, w := range s.List() {
		scope := &function.Scope{Inputs: model.Parameters(w.source.Get("inputs"))}
		if _, err := s.lowered.Outputs(model.Parameters(w.source.Get("outputs")), scope, lower.Live{}, &p.budget); err != nil {
			return err
		}
		if w.Name == Install || w.Name == Uninstall {
			// Nobody is asked for the inputs of these two.
			if _, _, err := s.scope(w.Name, nil); err != nil {
				return err
			}
		}
		if w.Derived {
			continue
		}
		p.unsupplied = len(w.Inputs) > 0 || s.inlined[w.Name]
		plan, err := p.plan(w, scope)
		if err != nil {
			return err
		}
		if w.Name == Install {
			s.warnOfUncreated(plan, warnings)
		}
	}
	return nil
}

func (s *Set) warnOfUncreated(install Plan, warnings *document.Warnings) {
	creators := install.creators()
	for _, n := range s.lowered.Nodes {
		if len(creators[n.Name]) == 0 && n.Kind != lower.Job && n.Kind != lower.Part {
			warnings.Add(s.source.ByName[n.Name].Source, "no step of the workflow install creates this node")
		}
	}
}

// creators finds, by node, the tasks that apply its objects on the path of success.
func (p Plan) creators() map[string][]int {
	creators := map[string][]int{}
	for i, task := range p {
		if !task.Fallback && slices.ContainsFunc(task.Actions, func(a Action) bool { return a.Kind == Apply }) {
			creators[task.Node] = append(creators[task.Node], i)
		}
	}
	return creators
}

// orderByReads adds the order that look-ups and attributes need and the author may not have written.
func (p *planner) orderByReads(w *Workflow) error {
	// Sorting first makes the first creator of a node one that waits for no other.
	var err error
	if p.tasks, err = p.sorted(w); err != nil {
		return err
	}
	creators := p.tasks.creators()
	for _, n := range p.lowered.Nodes {
		if len(creators[n.Name]) == 0 {
			continue
		}
		task := &p.tasks[creators[n.Name][0]]
		for _, read := range n.Reads {
			if len(creators[read]) == 0 {
				return w.source.Errorf("the node %s needs an address or an attribute of %s, which no step creates", n.Name, read)
			}
			task.After = append(task.After, p.tasks[creators[read][0]].Name)
		}
	}
	return nil
}
