package topologies

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

// vigilPeriod is how often a follower asks whether it is time to look at the operator's Lease.
const vigilPeriod = 750 * time.Millisecond

// A TaskObserver is told how a task goes.
type TaskObserver interface {
	ObserveTask(*v1alpha1.Topology, *v1alpha1.Task)
	// Logged gets each of the task's lines once.
	Logged(v1alpha1.LogEntry)
	Remark(string)
}

// A TaskReport is a task, with what it has made of its Topology.
type TaskReport struct {
	Summary `json:",inline"`

	// Deleted means that the Topology is gone, and the rest is as it was last seen.
	Deleted bool                    `json:"deleted,omitempty"`
	TaskID  string                  `json:"taskID,omitempty"`
	Task    *v1alpha1.Task          `json:"task,omitempty"`
	Nodes   []v1alpha1.TopologyNode `json:"nodes,omitempty"`
	Outputs map[string]string       `json:"outputs,omitempty"`
	// Warnings are those in the task's log.
	Warnings []string `json:"warnings,omitempty"`
}

// Report is how things stand at the submission.
func (t *TaskTicket) Report() *TaskReport {
	report := &TaskReport{TaskID: t.Task}
	report.take(t.Topology)
	return report
}

func (r *TaskReport) take(t *v1alpha1.Topology) {
	r.Summary, r.Task, r.Nodes, r.Outputs = Summarize(t), t.Status.Task(r.TaskID), t.Status.Nodes, t.Status.Outputs
}

// Err is why a task that has ended has not done what was asked, or nil.
func (r *TaskReport) Err() error {
	if r.Deleted || r.Task.State == v1alpha1.TaskDone {
		return nil
	}
	key := r.Key()
	failure := &client.FailedError{Key: key}
	if r.Task.State == v1alpha1.TaskCanceled {
		failure.Message = fmt.Sprintf("%s: %s was canceled", key, TaskName(r.Task))
		return failure
	}
	failure.Message = fmt.Sprintf("%s: %s failed: %s", key, TaskName(r.Task), r.Task.Error)
	failure.Advice = fmt.Sprintf("%s has more. To try the failed steps again, run %s.", Command("logs", key), Command("resume", key))
	switch {
	case r.Task.Type == v1alpha1.TaskDeploy:
		failure.Advice += "\nNothing was rolled back: a mended topology can be deployed over it."
	case r.Task.Type.Undeploys():
		failure.Advice += "\nTo leave what is left, run " + Command("undeploy", key, "--abandon") + "."
	}
	return failure
}

func deletedMeanwhile(key client.Key) error {
	return fmt.Errorf("the Topology %s was deleted meanwhile", key)
}

// FollowTask waits until a task has ended, and the Topology is gone if it is to go. Its error may be a RefusedError or ErrNoOperator.
func (c *Client) FollowTask(ctx context.Context, ticket *TaskTicket, observer TaskObserver) (*TaskReport, error) {
	f := &taskFollower{ticket: ticket, observer: observer, report: ticket.Report(), tail: c.newLogTail(ticket)}
	if err := c.awaitTopology(ctx, ticket.Topology, observer.Remark, func(t *v1alpha1.Topology) bool { return f.see(ctx, t) }); err != nil {
		return nil, err
	}
	return f.report, f.err
}

type taskFollower struct {
	ticket   *TaskTicket
	observer TaskObserver
	report   *TaskReport
	tail     *logTail
	answered bool
	err      error
}

// see reports whether there is nothing more to wait for.
func (f *taskFollower) see(ctx context.Context, t *v1alpha1.Topology) bool {
	key := ctrlclient.ObjectKeyFromObject(f.ticket.Topology)
	if t == nil {
		if f.report.Deleted = true; !f.purges() {
			f.err = deletedMeanwhile(key)
		}
		return true
	}
	if f.ticket.request != "" && !f.answered {
		answer := t.Status.Answer(f.ticket.request)
		if answer == nil {
			return false
		}
		if f.answered = true; answer.Refusal != "" {
			f.err = fmt.Errorf("%s: the request was refused: %w", key, &RefusedError{answer.Refusal})
			return true
		}
	}
	if f.ticket.Task == "" {
		return false
	}
	f.report.take(t)
	task := f.report.Task
	if task == nil {
		f.err = fmt.Errorf("the Topology %s no longer has the task %s: see %s", key, f.ticket.Task, Command("logs", key))
		return true
	}
	f.relay(ctx, t)
	f.observer.ObserveTask(t, task)
	return !isRunning(task) && (task.Type != v1alpha1.TaskPurge || task.State != v1alpha1.TaskDone)
}

// purges reports whether the Topology's end is what was asked for.
func (f *taskFollower) purges() bool {
	for _, request := range f.ticket.Topology.Spec.Requests {
		if request.ID == f.ticket.Task {
			return request.Action == v1alpha1.AskPurge || request.Action == v1alpha1.AskUndeploy
		}
	}
	return f.ticket.Task == "" || f.report.Task != nil && f.report.Task.Type.Undeploys()
}

func (f *taskFollower) relay(ctx context.Context, t *v1alpha1.Topology) {
	entries, err := f.tail.news(ctx, t.Status.Log)
	if err != nil && ctx.Err() == nil {
		f.observer.Remark("The log cannot be read: " + client.Brief(err))
	}
	for _, entry := range entries {
		if entry.Task != f.ticket.Task || entry.Kind != "" {
			continue
		}
		if f.observer.Logged(entry); entry.Level == v1alpha1.LevelWarn {
			f.report.Warnings = append(f.report.Warnings, entry.Text)
		}
	}
}

// awaitTopology is Await that gives up when no operator is at work.
func (c *Client) awaitTopology(ctx context.Context, known *v1alpha1.Topology, remark func(string), done func(*v1alpha1.Topology) bool) error {
	var (
		specRead atomic.Bool
		vigil    sync.WaitGroup
	)
	ctx, stop := context.WithCancelCause(ctx)
	defer vigil.Wait()
	defer stop(nil)
	vigil.Go(func() {
		polling := client.Polling{Cluster: known.Spec.Cluster, Pause: client.Every(vigilPeriod), Remark: remark}
		stop(c.core.Poll(ctx, polling, func() (done, read bool, err error) { return false, specRead.Load(), nil }))
	})
	return client.Await(ctx, c.core, known, func(t *v1alpha1.Topology) bool {
		specRead.Store(t != nil && t.Status.ObservedGeneration >= t.Generation)
		return done(t)
	})
}
