package yorc

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/tosca"
)

// compiled is the topology that a deployment's tasks go by or, before the first, will go by.
func (c *call) compiled(ctx context.Context, t *v1alpha1.Topology) (*tosca.Topology, error) {
	compiler := c.compiler
	if c.client != c.callers.Operator {
		compiler = source.NewCompiler(c.client.Engine().Inputs.Store)
	}
	if t.Status.Revision == 0 {
		wanted, _ := source.Wanted(&t.Spec)
		return compiler.Compile(ctx, t, wanted, t.Spec.TargetNamespace)
	}
	return compiler.Deployed(ctx, t)
}

func (c *call) listWorkflows(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	compiled, err := c.compiled(ctx, t)
	if err != nil {
		return reply{}, err
	}
	links := make([]link, len(compiled.Workflows))
	for i, w := range compiled.Workflows {
		links[i] = hrefOf(t.ID()).to("workflows", w.Name).as("workflow")
	}
	return show(map[string][]link{"workflows": links}), nil
}

// workflow is the one that the path names.
func (c *call) workflow(ctx context.Context, t *v1alpha1.Topology) (*tosca.Topology, *tosca.Workflow, error) {
	compiled, err := c.compiled(ctx, t)
	if err != nil {
		return nil, nil, err
	}
	name := c.request.PathValue("name")
	if w := compiled.Workflow(name); w != nil {
		return compiled, w, nil
	}
	return nil, nil, notFound("there is no workflow %.100q", name)
}

type workflow struct {
	Name    string               `json:"name"`
	Steps   map[string]step      `json:"steps"`
	Inputs  map[string]parameter `json:"inputs,omitempty"`
	Outputs map[string]parameter `json:"outputs,omitempty"`
}

type step struct {
	Target             string     `json:"target,omitempty"`
	TargetRelationship string     `json:"target_relationship,omitempty"`
	OperationHost      string     `json:"operation_host,omitempty"`
	Activities         []activity `json:"activities"`
	OnSuccess          []string   `json:"on_success,omitempty"`
	OnFailure          []string   `json:"on_failure,omitempty"`
	OnCancel           []string   `json:"on_cancel,omitempty"`
}

type activity struct {
	SetState string `json:"set_state,omitempty"`
	Call     callee `json:"call_operation,omitzero"`
	Inline   callee `json:"inline,omitzero"`
	Delegate callee `json:"delegate,omitzero"`
}

type callee struct {
	Operation string `json:"operation,omitempty"`
	Workflow  string `json:"workflow,omitempty"`
}

type parameter struct {
	Type        string      `json:"type,omitempty"`
	Description string      `json:"description,omitempty"`
	Required    bool        `json:"required"`
	Default     *expression `json:"default,omitempty"`
	Value       *expression `json:"value,omitempty"`
}

type expression struct {
	Type  int `json:"type"`
	Value any `json:"value"`
}

func (c *call) getWorkflow(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	_, w, err := c.workflow(ctx, t)
	if err != nil {
		return reply{}, err
	}
	shown := workflow{w.Name, map[string]step{}, parametersOf(w.Inputs), parametersOf(w.Outputs)}
	for _, s := range w.Steps {
		shown.Steps[s.Name] = step{s.Target, s.TargetRelationship, s.OperationHost, activitiesOf(s), s.OnSuccess, s.OnFailure, s.OnCancel}
	}
	return show(shown), nil
}

func activitiesOf(s tosca.Step) []activity {
	all := make([]activity, len(s.Activities))
	for i, a := range s.Activities {
		switch a.Kind {
		case tosca.SetStateActivity:
			all[i].SetState = a.Name
		case tosca.CallActivity:
			all[i].Call.Operation = a.Name
		case tosca.InlineActivity:
			all[i].Inline.Workflow = a.Name
		case tosca.DelegateActivity:
			all[i].Delegate.Workflow = a.Name
		}
	}
	return all
}

func parametersOf(list []tosca.Parameter) map[string]parameter {
	all := map[string]parameter{}
	for _, p := range list {
		all[p.Name] = parameter{p.Type, p.Description, p.Required, (*expression)(p.Default), (*expression)(p.Value)}
	}
	return all
}

// A selection limits a workflow to a node. Without instances, it means all.
type selection struct {
	Name      string   `json:"name"`
	Instances []string `json:"instances"`
}

func (c *call) execute(ctx context.Context, t *v1alpha1.Topology) (reply, error) {
	compiled, w, err := c.workflow(ctx, t)
	if err != nil {
		return reply{}, err
	}
	var body struct {
		Inputs inputs      `json:"inputs"`
		Nodes  []selection `json:"nodesinstances"`
	}
	if err := c.decode(&body); err != nil {
		return reply{}, err
	}
	goOn, badFlag := c.flag("continueOnError")
	texts, err := body.Inputs.texts()
	if err := cmp.Or(badFlag, err); err != nil {
		return reply{}, err
	}
	plan, err := compiled.Plan(w.Name, texts)
	if err != nil {
		return reply{}, badRequest("%w", err)
	}
	request := v1alpha1.TopologyRequest{Action: v1alpha1.AskRun, Workflow: w.Name, Inputs: texts, ContinueOnError: goOn}
	for _, chosen := range body.Nodes {
		if err := chosen.check(t, plan); err != nil {
			return reply{}, err
		}
		if !slices.Contains(request.Nodes, chosen.Name) {
			request.Nodes = append(request.Nodes, chosen.Name)
		}
	}
	return c.start(ctx, http.StatusCreated, t, request)
}

// check also keeps a step from deleting instances that were not chosen: it acts on all of its node's.
func (s selection) check(t *v1alpha1.Topology, plan tosca.Plan) error {
	node, err := findNode(http.StatusBadRequest, t, s.Name, s.Instances...)
	if err != nil {
		return err
	}
	deletes := slices.ContainsFunc(plan, func(task tosca.Task) bool {
		return task.Node == s.Name && slices.ContainsFunc(task.Actions, func(a tosca.Action) bool { return a.Kind == tosca.Delete })
	})
	if chosen := len(slices.Compact(slices.Sorted(slices.Values(s.Instances)))); deletes && chosen > 0 && chosen < int(node.Instances) {
		return badRequest("the workflow would delete all %d instances of the node %s, which are one workload: choose all, or scale it in", node.Instances, s.Name)
	}
	return nil
}
