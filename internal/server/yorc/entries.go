package yorc

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/google/uuid"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// timestampLayout has all nine digits, so that timestamps sort as text.
const timestampLayout = "2006-01-02T15:04:05.000000000Z07:00"

// A record is an event or a line of the log. Clients fail on a value that is no string.
type record map[string]string

func newRecord(deployment string, e v1alpha1.LogEntry) record {
	return record{"timestamp": e.Time.UTC().Format(timestampLayout), "deploymentId": deployment}
}

// with is a copy that has more fields.
func (r record) with(more record) record {
	all := maps.Clone(r)
	maps.Copy(all, more)
	return all
}

// executionOf stands for one step of one task.
func executionOf(e v1alpha1.LogEntry) string {
	if e.Step == "" {
		return ""
	}
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(e.Task+"/"+e.Step)).String()
}

// instancesOf are those that an event is about. It is one empty id for an event about no node.
func instancesOf(e v1alpha1.LogEntry) []string {
	if e.Node == "" || e.Kind == "" || e.Kind == v1alpha1.EventTask && e.TaskType != v1alpha1.TaskCommand {
		return []string{""}
	}
	return instanceIDs(e.First, max(e.Count, 1))
}

// eventsOf gives the events that an entry stands for, which are none for a line.
func eventsOf(deployment string, e v1alpha1.LogEntry) (all []record) {
	if e.Kind == "" {
		return nil
	}
	base := newRecord(deployment, e).with(record{"status": strings.ToLower(e.Text)})
	for _, instance := range instancesOf(e) {
		ofNode := base.with(record{"nodeId": e.Node, "instanceId": instance})
		switch {
		case e.Kind == v1alpha1.EventDeployment:
			all = append(all, base.with(record{"type": "Deployment"}))
		case e.Kind == v1alpha1.EventNode:
			all = append(all, ofNode.with(record{"type": "Instance"}))
		case e.Kind == v1alpha1.EventAttribute:
			all = append(all, ofNode.with(record{"type": "AttributeValue", "status": "updated", "attribute": e.Attribute, "value": e.Text}))
		case e.Kind == v1alpha1.EventStep:
			step := ofNode.with(record{"type": "WorkflowStep", "alienExecutionId": e.Task, "workflowId": e.Workflow, "stepId": e.Step, "operationName": e.Operation})
			all = append(all, step, step.with(record{"type": "AlienTask", "alienTaskId": executionOf(e)}))
		case e.TaskType == v1alpha1.TaskCommand:
			all = append(all, ofNode.with(record{"type": "CustomCommand", "alienExecutionId": e.Task, "operationName": e.Operation}))
		case e.TaskType == v1alpha1.TaskScaleOut, e.TaskType == v1alpha1.TaskScaleIn:
			all = append(all, base.with(record{"type": "Scaling", "alienExecutionId": e.Task}))
		default:
			all = append(all, base.with(record{"type": "Workflow", "alienExecutionId": e.Task, "workflowId": e.Workflow}))
		}
	}
	return all
}

// linesOf gives an entry as the log has it.
func linesOf(deployment string, e v1alpha1.LogEntry) (all []record) {
	dot := strings.LastIndexByte(e.Operation, '.')
	for _, instance := range instancesOf(e) {
		known := record{
			"workflowId": e.Workflow, "executionId": e.Task, "alienTaskId": executionOf(e), "nodeId": e.Node, "instanceId": instance,
			"interfaceName": e.Operation[:max(dot, 0)], "operationName": e.Operation[dot+1:],
		}
		maps.DeleteFunc(known, func(_, value string) bool { return value == "" })
		known["level"], known["content"] = string(cmp.Or(e.Level, v1alpha1.LevelInfo)), contentOf(e, instance)
		all = append(all, newRecord(deployment, e).with(known))
	}
	return all
}

func contentOf(e v1alpha1.LogEntry, instance string) string {
	switch e.Kind {
	case v1alpha1.EventDeployment:
		return "The deployment's status is " + e.Text
	case v1alpha1.EventTask:
		return fmt.Sprintf("The task %s (%s) is %s", e.Task, e.TaskType, e.Text)
	case v1alpha1.EventStep:
		return fmt.Sprintf("The status of the step %s is %s", e.Step, e.Text)
	case v1alpha1.EventNode:
		return fmt.Sprintf("The state of the node %s, instance %s, is %s", e.Node, instance, e.Text)
	case v1alpha1.EventAttribute:
		return fmt.Sprintf("The attribute %s of the node %s, instance %s, is %q", e.Attribute, e.Node, instance, e.Text)
	}
	return e.Text
}
