package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client/topologies"
)

// A TaskProgress shows a task of a Topology as it goes.
type TaskProgress struct {
	*Progress
	// jobs gets the output of Jobs.
	jobs io.Writer
}

// NewTaskProgress is NewProgress, with a place for the output of Jobs.
func NewTaskProgress(w, jobs io.Writer) *TaskProgress {
	p := &TaskProgress{NewProgress(w, "Checking"), jobs}
	p.tasks.said, p.tasks.told = map[string]bool{}, map[string]string{}
	return p
}

// A taskBoard is what a Progress last saw of a Topology.
type taskBoard struct {
	topology *v1alpha1.Topology
	task     *v1alpha1.Task
	// told has the last line about each node.
	told map[string]string
	// said has the remarks so far: the operator logs the compiler's warnings again.
	said map[string]bool
}

// Begin takes the states from which the task starts, which are no news.
func (p *TaskProgress) Begin(ticket *topologies.TaskTicket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.activity = "Waiting for the operator"; !ticket.Joined {
		for i := range ticket.Topology.Status.Nodes {
			p.tasks.isNews(nodeStep(&ticket.Topology.Status.Nodes[i]))
		}
	}
}

// Remark adds a line about something that stops nothing, once.
func (p *TaskProgress) Remark(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if first, rest, _ := strings.Cut(text, "\n"); !p.tasks.said[text] {
		p.tasks.said[text] = true
		p.show([]step{{state: remark, text: first, logs: []string{rest}}})
	}
}

// Logged shows a warning, or what a Job's container has written. The nodes' states tell the rest.
func (p *TaskProgress) Logged(entry v1alpha1.LogEntry) {
	switch {
	case entry.Level == v1alpha1.LevelWarn:
		p.Remark(entry.Text)
	case entry.Level == v1alpha1.LevelInfo && strings.HasPrefix(entry.Text, "["):
		p.mu.Lock()
		defer p.mu.Unlock()
		// Both streams may be the one terminal. The next frame is drawn below.
		p.draw(nil, nil)
		Say(p.jobs, "%s", entry.Text)
	}
}

// ObserveTask shows a table of the nodes on a terminal, and elsewhere a line for each that has changed.
func (p *TaskProgress) ObserveTask(t *v1alpha1.Topology, task *v1alpha1.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.show(p.tasks.observe(t, task))
}

func (b *taskBoard) observe(t *v1alpha1.Topology, task *v1alpha1.Task) (news []step) {
	if b.task == nil {
		news = append(news, step{state: heading, text: fmt.Sprintf("Topology %s: %s (task %s)", t.Name, topologies.TaskName(task), task.ID)})
	}
	var begun []step
	for i := range t.Status.Nodes {
		// What has ended is what has let the others begin.
		switch s := nodeStep(&t.Status.Nodes[i]); {
		case !b.isNews(s) || s.text == s.id+" initial":
		case s.state == underWay:
			begun = append(begun, s)
		default:
			news = append(news, s)
		}
	}
	if closing := (step{state: underWay, text: doing(t)}); task.State == v1alpha1.TaskRunning && task.ClosingSince != nil && !task.Type.Custom() && !isBeginning(closing.text) && b.isNews(closing) {
		begun = append(begun, closing)
	}
	b.topology, b.task = t, task
	return append(news, begun...)
}

func (b *taskBoard) isNews(s step) bool {
	was := b.told[s.id]
	b.told[s.id] = s.text
	return was != s.text
}

// isBeginning is true of a message that only says that work has been handed on.
func isBeginning(message string) bool {
	return strings.Contains(message, "about to ") || strings.HasSuffix(message, "under way") || strings.HasSuffix(message, "objects are being deleted")
}

func nodeStep(node *v1alpha1.TopologyNode) step {
	s := step{id: node.Name, state: nodeStanding(node), text: node.Name + " " + node.State}
	switch {
	case s.state == broken || !isBeginning(node.Message):
		s.text = explained(s.text, node.Message)
	case node.State == "started":
		// A scaling leaves the state as it is.
		s.text = node.Name + " is changing"
	}
	return s
}

func doing(t *v1alpha1.Topology) string { return topologies.Summarize(t).Message }

// frame fits the table on the screen. If it is too long, the nodes at which nothing happens make room.
func (b *taskBoard) frame(elapsed time.Duration, width, height int) []string {
	nodes, room := slices.Clone(b.topology.Status.Nodes), max(height-4, 1)
	if len(nodes) > room {
		dull := func(node *v1alpha1.TopologyNode) int {
			return slices.Index([]bool{node.Message != "", node.State == "initial", true}, true)
		}
		slices.SortStableFunc(nodes, func(a, b v1alpha1.TopologyNode) int { return cmp.Compare(dull(&a), dull(&b)) })
		nodes = nodes[:room]
	}
	summary := doing(b.topology)
	if b.task.Type.Custom() {
		summary = topologies.TaskName(b.task)
	}
	return tableFrame(templateTable(nodes), summary, len(b.topology.Status.Nodes)-len(nodes), "nodes", elapsed, width, height)
}
