package workflow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/davit-io/davit/internal/tosca/function"
	"github.com/davit-io/davit/internal/tosca/graph"
	"github.com/davit-io/davit/internal/tosca/lower"
	"github.com/davit-io/davit/internal/tosca/model"
)

// Limits on what inline may multiply.
const (
	// MaxTasks is the most tasks in one plan.
	MaxTasks = 25_000
	// MaxWork is the most steps, activities and edges in all plans together.
	MaxWork = 250_000
	// MaxNesting is the most workflows that may inline one another.
	MaxNesting = 16
)

// A Plan is an acyclic graph of tasks. Each comes behind those that it is After. The caller owns it.
type Plan []Task

// A Task is a step, or a piece of one that inlines a workflow.
type Task struct {
	// Name is unique in the plan. It is the step's, and for the further pieces STEP/INNER and STEP/1.
	Name string
	// Step is the workflow's own step that the task belongs to. A step is done when all its tasks that ran are.
	Step string
	// Node is what the actions are about. They run in order, and there may be none.
	Node    string
	Actions []Action
	// After is the tasks that must be done first.
	After []string
	// OnFailure and OnCancel are the tasks to start when this one fails or is cancelled.
	OnFailure, OnCancel []string
	// Fallback is true for a task that is not on the path of success. It starts when
	// another's OnFailure or OnCancel names it, or when it has After and those are done.
	Fallback bool
}

// Plan reduces a workflow, with its inputs as text, to tasks.
func (s *Set) Plan(name string, inputs map[string]string) (Plan, error) {
	w, scope, err := s.scope(name, inputs)
	if err != nil {
		return nil, err
	}
	return (&planner{Set: s}).plan(w, scope)
}

// Outputs evaluates a workflow's outputs.
func (s *Set) Outputs(name string, inputs map[string]string, live lower.Live) (map[string]string, error) {
	w, scope, err := s.scope(name, inputs)
	if err != nil {
		return nil, err
	}
	return s.lowered.Outputs(model.Parameters(w.source.Get("outputs")), scope, live, &function.Budget{})
}

func (s *Set) scope(name string, inputs map[string]string) (*Workflow, *function.Scope, error) {
	w := s.byName[name]
	if w == nil {
		return nil, nil, fmt.Errorf("there is no workflow %s", name)
	}
	values, err := model.Inputs(w.source.Get("inputs"), inputs)
	if err != nil {
		return nil, nil, err
	}
	for _, input := range w.Inputs {
		if input.Required && values[input.Name] == nil && s.source.Inputs[input.Name] == nil {
			return nil, nil, w.source.Get("inputs").Errorf("the workflow %s needs the input %s", name, input.Name)
		}
	}
	return w, &function.Scope{Inputs: values}, nil
}

// A planner expands workflows into tasks.
type planner struct {
	*Set
	tasks    Plan
	work     int
	budget   function.Budget
	inlining []string
	// unsupplied is true in a check, when a workflow's inputs are yet to be given.
	unsupplied bool
}

func (p *planner) plan(w *Workflow, scope *function.Scope) (Plan, error) {
	p.tasks = nil
	if _, err := p.expand(w, scope, nil); err != nil {
		return nil, err
	}
	if w.Name == Install && !w.Derived {
		if err := p.orderByReads(w); err != nil {
			return nil, err
		}
	}
	return p.sorted(w)
}

// expand adds a workflow's tasks. When it is inlined, they follow the task within. It returns the tasks that end it.
func (p *planner) expand(w *Workflow, scope *function.Scope, within *Task) ([]string, error) {
	p.inlining = append(p.inlining, w.Name)
	defer func() { p.inlining = p.inlining[:len(p.inlining)-1] }()
	outer, prefix := Task{}, ""
	if within != nil {
		outer, prefix = *within, within.Name+"/"
	}
	fallback := fallbacks(w.Steps)
	first, last := make(map[string]int, len(w.Steps)), make(map[string]string, len(w.Steps))
	for _, step := range w.Steps {
		task := Task{
			Name: prefix + step.Name, Step: outer.Step, Node: step.Target, Fallback: outer.Fallback || fallback[step.Name],
			OnFailure: prefixed(prefix, step.OnFailure, outer.OnFailure), OnCancel: prefixed(prefix, step.OnCancel, outer.OnCancel),
		}
		if within == nil {
			task.Step = step.Name
		} else if !fallback[step.Name] {
			task.After = []string{outer.Name}
		}
		first[step.Name] = len(p.tasks)
		if err := p.step(step, task, scope); err != nil {
			return nil, err
		}
		last[step.Name] = p.tasks[len(p.tasks)-1].Name
	}
	var ends []string
	for _, step := range w.Steps {
		for _, next := range step.OnSuccess {
			// The path of success must not wait for a step that runs only after a failure.
			if task := &p.tasks[first[next]]; fallback[next] || !fallback[step.Name] {
				task.After = append(task.After, last[step.Name])
			}
		}
		if len(step.OnSuccess) == 0 && !fallback[step.Name] {
			ends = append(ends, last[step.Name])
		}
	}
	return ends, nil
}

func prefixed(prefix string, names, inherited []string) []string {
	var all []string
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return append(all, inherited...)
}

// fallbacks finds the steps that no chain of successes leads to.
func fallbacks(steps []Step) map[string]bool {
	fallback, successors := map[string]bool{}, make(map[string][]string, len(steps))
	for _, step := range steps {
		successors[step.Name] = step.OnSuccess
		for _, next := range slices.Concat(step.OnSuccess, step.OnFailure, step.OnCancel) {
			fallback[next] = true
		}
	}
	var reached []string
	for _, step := range steps {
		if !fallback[step.Name] {
			reached = append(reached, step.Name)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, next := range successors[reached[i]] {
			if fallback[next] {
				fallback[next], reached = false, append(reached, next)
			}
		}
	}
	return fallback
}

// step adds the tasks of one step. An inline ends a task, and the next follows the inlined workflow.
func (p *planner) step(step Step, task Task, scope *function.Scope) error {
	if p.work += 1 + len(step.Activities) + len(step.OnSuccess) + len(task.OnFailure) + len(task.OnCancel) + len(task.Name)/64; p.work > MaxWork {
		return p.byName[p.inlining[0]].source.Errorf("the workflow %s expands the plans to over %d steps, activities and edges", p.inlining[0], MaxWork)
	}
	name, pieces := task.Name, 0
	if len(p.tasks) >= MaxTasks {
		return p.byName[p.inlining[0]].source.Errorf("the workflow %s expands to over %d steps", p.inlining[0], MaxTasks)
	}
	for _, activity := range step.Activities {
		if activity.Kind != InlineActivity {
			actions, err := p.actions(step, activity, scope)
			if err != nil {
				return err
			}
			task.Actions = append(task.Actions, actions...)
			continue
		}
		p.tasks = append(p.tasks, task)
		ends, err := p.inline(activity, scope, &task)
		if err != nil {
			return err
		}
		pieces++
		task.Name, task.Actions, task.After = name+"/"+strconv.Itoa(pieces), nil, slices.Concat(ends, []string{task.Name})
	}
	p.tasks = append(p.tasks, task)
	return nil
}

func (p *planner) inline(activity Activity, scope *function.Scope, within *Task) ([]string, error) {
	w := p.byName[activity.Name]
	switch first := slices.Index(p.inlining, activity.Name); {
	case w == nil:
		return nil, activity.source.Errorf("there is no workflow %s", activity.Name)
	case first >= 0:
		return nil, activity.source.Errorf("workflows inline each other in a cycle: %s", graph.Cycle(append(p.inlining[first:], w.Name)))
	case len(p.inlining) >= MaxNesting:
		return nil, activity.source.Errorf("over %d workflows inline one another", MaxNesting)
	}
	inputs := model.Values{}
	maps.Copy(inputs, model.Parameters(w.source.Get("inputs")))
	maps.Copy(inputs, model.Parameters(activity.source.Get("inputs")))
	p.work += 1 + len(inputs)
	return p.expand(w, &function.Scope{Inputs: inputs, Outer: scope}, within)
}

func (p *planner) actions(step Step, activity Activity, scope *function.Scope) ([]Action, error) {
	switch {
	case step.TargetRelationship != "":
		return nil, nil
	case activity.Kind == SetStateActivity:
		return []Action{{Kind: SetState, State: activity.Name}}, nil
	case activity.Kind == DelegateActivity:
		var all []Action
		for _, part := range sequences[activity.Name] {
			actions, err := p.actions(step, part, scope)
			if err != nil {
				return nil, err
			}
			all = append(all, actions...)
		}
		p.work += len(all)
		return all, nil
	}
	action, err := p.call(step.Target, activity, model.Parameters(activity.source.Get("inputs")), scope, &p.budget)
	if errors.Is(err, errNoCount) {
		if err = activity.source.Errorf("%v", err); p.unsupplied {
			err = nil
		}
	}
	if err != nil || action.Kind == "" {
		return nil, err
	}
	return []Action{action}, nil
}

func (p *planner) sorted(w *Workflow) (Plan, error) {
	index, names := make(map[string]int, len(p.tasks)), make([]string, len(p.tasks))
	for i := range p.tasks {
		task := &p.tasks[i]
		if _, taken := index[task.Name]; taken {
			return nil, w.source.Errorf("the step %s has the name of a step that is inlined: rename it", task.Name)
		}
		index[task.Name], names[i] = i, task.Name
		slices.Sort(task.After)
		task.After = slices.Compact(task.After)
	}
	names, cycle := graph.Sort(names, func(name string) []string { return p.tasks[index[name]].After })
	if cycle != nil {
		return nil, w.source.Errorf("a node is created before one whose address or attribute it needs; these steps wait for each other: %s", cycle)
	}
	plan := make(Plan, len(names))
	for i, name := range names {
		plan[i] = p.tasks[index[name]]
	}
	return plan, nil
}
