package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// These keep the status within what the API server stores: one attribute or output, all of them, the outputs of a task, and all nodes' messages.
const maxValue, maxValues, maxTaskOutputs, maxMessages = 16 << 10, 256 << 10, 8 << 10, 128 << 10

// bounded replaces the values that a budget of bytes has no room for.
func bounded(values map[string]string, budget *int) map[string]string {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if size := len(values[name]); size > min(maxValue, *budget) {
			values[name] = fmt.Sprintf("<%d bytes, too many to keep>", size)
		} else {
			*budget -= size
		}
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

// brief shortens a node's message to its share.
func (p *pass) brief(message string) string {
	if share := maxMessages / len(p.status.Nodes); len(message) > share {
		message = strings.ToValidUTF8(message[:share], "") + "…"
	}
	return condition.Cut(message)
}

// refresh evaluates attributes and outputs against the live objects. While those cannot be read, it leaves the last ones.
func (p *pass) refresh(ctx context.Context) {
	if p.compiled == nil {
		return
	}
	if err := p.rereadAll(ctx); err != nil {
		if !fleet.IsUnavailable(err) && !kube.IsRefusal(err) {
			p.passing = errors.Join(p.passing, err)
		}
		return
	}
	live, budget := p.live(), maxValues
	if outputs, err := p.compiled.Outputs(live); err == nil {
		p.status.Outputs = bounded(outputs, &budget)
	}
	for _, node := range p.compiled.Nodes {
		state := p.status.Node(node.Name)
		if state.Replicas = nil; node.Scaling != nil {
			state.Replicas = replicasIn(p.objects[workloadOf(node)])
		}
		attributes, err := p.compiled.Attributes(node.Name, 0, live)
		if err != nil || p.isFull() {
			continue
		}
		maps.DeleteFunc(attributes, func(name, _ string) bool { return slices.Contains(v1alpha1.IdentityAttributes, name) })
		attributes = bounded(attributes, &budget)
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			if was, had := state.Attributes[name]; was != attributes[name] || !had {
				p.announce(v1alpha1.LogEntry{Node: node.Name, Count: state.Instances, Attribute: name}, v1alpha1.EventAttribute, attributes[name])
			}
		}
		state.Attributes = attributes
	}
}

func (p *pass) rereadAll(ctx context.Context) error {
	for _, node := range p.compiled.Nodes {
		// An Instance that is at work has nothing to report yet.
		if inst := p.members[node.Name]; inst != nil && inst.Status.Revision == 0 && inst.Status.Failure == nil {
			continue
		}
		if err := p.reread(ctx, node, false); err != nil {
			return err
		}
	}
	for _, object := range p.objects {
		if object == nil || object.GetKind() != "Service" {
			continue
		}
		if kind, _, _ := unstructured.NestedString(object.Object, "spec", "type"); kind == "NodePort" || kind == "LoadBalancer" {
			p.comeBack(10 * addressLife)
			return p.readAddress(ctx)
		}
	}
	return nil
}

// missingIn names an object that an Instance at rest has lost.
func missingIn(inst *v1alpha1.Instance) string {
	i := slices.IndexFunc(inst.Status.Drift, func(object v1alpha1.DriftedObject) bool { return len(object.Fields) == 0 })
	if i < 0 || inst.Status.Operation != nil || inst.Status.ObservedGeneration != inst.Generation {
		return ""
	}
	return inst.Status.Drift[i].String()
}

// reportHealth gives each node that no step is at the state of its Instance, and returns the first fault.
func (p *pass) reportHealth(ctx context.Context) (fault string) {
	for i := range p.status.Nodes {
		node := &p.status.Nodes[i]
		if p.busy[node.Name] || node.State == errorState || p.running() != nil && !p.running().Type.Custom() {
			continue
		}
		switch inst := p.members[node.Name]; {
		case node.Instance != "" && inst == nil:
			node.Message = "its Instance " + node.Instance + " has been deleted: deploy the topology again"
		case inst != nil && missingIn(inst) != "":
			node.Message = missingIn(inst) + " has been deleted: deploy the topology again"
		case inst != nil && inst.Status.ObservedGeneration == inst.Generation && !stateOf(inst).ready && inst.Status.Operation == nil:
			node.Message = p.brief(p.mask(ctx, node.Name, stateOf(inst).message))
		default:
			node.Message = ""
		}
		if node.Message != "" {
			fault = cmp.Or(fault, "node "+node.Name+": "+node.Message)
		}
	}
	return fault
}

func (p *pass) setConditions(ctx context.Context) {
	status, fault := p.status, p.reportHealth(ctx)
	if p.running() == nil && !slices.ContainsFunc(status.Nodes, func(n v1alpha1.TopologyNode) bool { return n.Job != nil && !n.Job.Over }) && len(p.relayed) == 0 {
		status.Log.Cursors = nil
	}
	set := func(state condition.State, reason, message string) {
		status.ObservedGeneration = p.t.Generation
		state(&status.Conditions, p.t.Generation, reason, message)
	}
	switch last := p.lastTask(func(task *v1alpha1.Task) bool { return !task.Type.Custom() }); {
	case source.IsInvalid(p.refusal):
		set(condition.Stalled, v1alpha1.ReasonTopologyInvalid, p.refusal.Error())
	case p.refusal != nil:
		set(condition.Reconciling, v1alpha1.ReasonWaiting, p.refusal.Error())
	case last == nil || p.isPurged():
		set(condition.Reconciling, v1alpha1.ReasonProgressing, "about to go on")
	case last.State == v1alpha1.TaskRunning:
		set(condition.Reconciling, v1alpha1.ReasonProgressing, p.doing(last))
	case status.Phase == v1alpha1.TopologyUndeployed:
		set(condition.Stalled, v1alpha1.ReasonUndeployed, "it is undeployed")
	case status.Phase != v1alpha1.TopologyDeployed:
		failed := cmp.Or(p.lastTask(func(task *v1alpha1.Task) bool { return !task.Type.Custom() && task.State != v1alpha1.TaskDone }), last)
		set(condition.Stalled, v1alpha1.ReasonTaskFailed, fmt.Sprintf("%s: %s", failed.Type, cmp.Or(failed.Error, "the task was canceled")))
	case p.uncompiled != nil:
		set(condition.Stalled, v1alpha1.ReasonTopologyInvalid, p.uncompiled.Error())
	case fault != "":
		set(condition.Reconciling, v1alpha1.ReasonUnhealthy, fault)
	default:
		set(condition.Ready, v1alpha1.ReasonSucceeded, fmt.Sprintf("revision %d is deployed", status.Revision))
	}
}

// doing says where a task is, such as "install: waiting for Db, Cache".
func (p *pass) doing(task *v1alpha1.Task) string {
	const shown = 3
	what, nodes := cmp.Or(workflowOf(task), "scale"), slices.Sorted(maps.Keys(p.busy))
	switch {
	case len(nodes) > shown:
		return fmt.Sprintf("%s: waiting for %s and %d more", what, strings.Join(nodes[:shown], ", "), len(nodes)-shown)
	case len(nodes) > 0:
		return what + ": waiting for " + strings.Join(nodes, ", ")
	}
	return what + ": " + cmp.Or(p.closing, "under way")
}
