package topologies

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// A TaskTicket is what FollowTask needs.
type TaskTicket struct {
	// Topology is as it was written.
	Topology *v1alpha1.Topology
	// Task is the id of the one to follow. Without one, the Topology is only to go.
	Task string
	// Joined means that it was under way already.
	Joined bool

	// request is the id of the one whose answer comes first, if any.
	request string
	// logFrom is the index behind which the log is of interest.
	logFrom uint64
}

// Command spells a command on a Topology, for advice.
func Command(verb string, key client.Key, more ...string) string {
	return "`" + strings.Join(slices.Concat([]string{"davit topology", verb, key.Name}, more, []string{"-n", key.Namespace}), " ") + "`"
}

// TaskName says what a task does, in the words of the commands.
func TaskName(task *v1alpha1.Task) string {
	switch order := task.Order; {
	case task.Type.Undeploys():
		return "undeploy"
	case order.Action == v1alpha1.AskScale && order.Replicas != nil:
		return fmt.Sprintf("scale %s to %d", order.Node, *order.Replicas)
	case task.Type == v1alpha1.TaskCommand:
		return fmt.Sprintf("call %s on %s", order.Operation, order.Node)
	case task.Type == v1alpha1.TaskWorkflow:
		return "workflow " + order.Workflow
	}
	return "deploy"
}

func isRunning(task *v1alpha1.Task) bool { return task.State == v1alpha1.TaskRunning }

func lastTask(t *v1alpha1.Topology, is func(*v1alpha1.Task) bool) *v1alpha1.Task {
	for i := range slices.Backward(t.Status.Tasks) {
		if task := &t.Status.Tasks[i]; is(task) {
			return task
		}
	}
	return nil
}

// ChooseTask finds the task whose id begins with a prefix or, without one, the last in a state.
func ChooseTask(t *v1alpha1.Topology, prefix string, state v1alpha1.TaskState) (string, error) {
	key := ctrlclient.ObjectKeyFromObject(t)
	if t.Status.Task(prefix) != nil {
		return prefix, nil
	}
	var found []string
	for i := range t.Status.Tasks {
		if task := &t.Status.Tasks[i]; strings.HasPrefix(task.ID, prefix) && (prefix != "" || task.State == state) {
			found = append(found, task.ID)
		}
	}
	switch {
	case len(found) == 0 && prefix == "":
		return "", fmt.Errorf("the Topology %s has no %s task", key, strings.ToLower(string(state)))
	case len(found) == 0:
		return "", fmt.Errorf("the Topology %s has no task %.40q: %s lists the recent ones", key, prefix, Command("status", key))
	case len(found) > 1 && (prefix != "" || state == v1alpha1.TaskRunning):
		return "", fmt.Errorf("name one of these tasks of %s: %s", key, strings.Join(found, ", "))
	}
	return found[len(found)-1], nil
}

// JoinTask is a ticket for the last task that runs or, if none does, the last of all. It waits for a spec that has not been read yet.
func (c *Client) JoinTask(ctx context.Context, t *v1alpha1.Topology) (*TaskTicket, error) {
	ticket := &TaskTicket{Topology: t, Joined: true}
	err := c.awaitTopology(ctx, t, func(string) {}, func(now *v1alpha1.Topology) bool {
		ticket.Topology = now
		return now == nil || now.Status.ObservedGeneration >= now.Generation
	})
	key := ctrlclient.ObjectKeyFromObject(t)
	switch t = ticket.Topology; {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, deletedMeanwhile(key)
	case len(t.Status.Tasks) == 0:
		return nil, fmt.Errorf("the Topology %s has not begun: %s", key, Summarize(t).Message)
	}
	if ticket.Task = t.Status.Tasks[len(t.Status.Tasks)-1].ID; lastTask(t, isRunning) != nil {
		ticket.Task = lastTask(t, isRunning).ID
	}
	return ticket, nil
}

// SubmitRequest asks for a task, or acts on one. An undeployment that is under way is joined. Its error may be ErrNoOperator.
func (c *Client) SubmitRequest(ctx context.Context, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (*TaskTicket, error) {
	if err := c.core.CheckOperatorOn(ctx, t.Spec.Cluster); err != nil {
		return nil, err
	}
	if task := lastTask(t, isRunning); task != nil && task.Type.Undeploys() && !task.Canceled && task.Order.Action == request.Action && task.Order.StopOnError == request.StopOnError {
		return &TaskTicket{Topology: t, Task: task.ID, Joined: true}, nil
	}
	ticket := &TaskTicket{Task: request.Task, logFrom: c.logEnd(ctx, t)}
	var err error
	if ticket.request, ticket.Topology, err = c.Ask(ctx, t, request); ticket.Task == "" {
		ticket.Task = ticket.request
	}
	return ticket, err
}

// LimitDeletion sets how long a Topology waits for each node to go, and for its namespace.
func (c *Client) LimitDeletion(ctx context.Context, t *v1alpha1.Topology, limit *metav1.Duration) (*v1alpha1.Topology, error) {
	return c.Change(ctx, t, func(t *v1alpha1.Topology) { t.Spec.Timeouts.Delete = limit })
}

// Abandon deletes a Topology, and leaves its objects as plain Helm releases. Its error may be ErrNoOperator.
func (c *Client) Abandon(ctx context.Context, t *v1alpha1.Topology) (*TaskTicket, error) {
	if err := c.core.CheckOperatorOn(ctx, t.Spec.Cluster); err != nil {
		return nil, err
	}
	t, err := c.Change(ctx, t, func(t *v1alpha1.Topology) { t.Spec.DeletionPolicy = v1alpha1.DeletionOrphan })
	if err != nil {
		return nil, err
	}
	if err := c.hub.Delete(ctx, t.DeepCopy(), ctrlclient.Preconditions{UID: &t.UID}); ctrlclient.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("deleting the Topology %s: %w", ctrlclient.ObjectKeyFromObject(t), err)
	}
	return &TaskTicket{Topology: t}, nil
}
