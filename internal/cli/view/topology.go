package view

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client/topologies"
)

// recentTasks is how many a status shows.
const recentTasks = 10

func topologyPhaseCell(s *topologies.Summary) string {
	switch phase := oneLine(string(s.Phase)); {
	case s.Ready:
		return good.Render(phase)
	case strings.HasSuffix(phase, "FAILED"):
		return bad.Render(phase)
	case strings.HasSuffix(phase, "IN_PROGRESS"):
		return busy.Render(phase)
	default:
		return unsure.Render(phase)
	}
}

// Topologies prints one row for each Topology.
func Topologies(w io.Writer, summaries []topologies.Summary, now time.Time) {
	rows := [][]string{{"NAME", "NAMESPACE", "CLUSTER", "REVISION", "PHASE", "CREATED", "MESSAGE"}}
	for i := range summaries {
		s := &summaries[i]
		message := ansi.Truncate(oneLine(s.Message), maxListedMessage, "…")
		if s.Ready {
			message = ""
		}
		rows = append(rows, []string{s.Name, s.Namespace, cmp.Or(s.Cluster, "(hub)"), number(s.Revision), topologyPhaseCell(s), ago(s.Created, now), message})
	}
	write(styled(w), columns("", rows)...)
}

// nodeStanding sorts the states that TOSCA and Jobs have. A workflow may set any other.
func nodeStanding(node *v1alpha1.TopologyNode) stepState {
	switch node.State {
	case "error", "Failed":
		return broken
	case "started", "stopped", "deleted", "executed", "cancelled":
		if node.Message == "" {
			return done
		}
	}
	return underWay
}

func templateTable(nodes []v1alpha1.TopologyNode) []string {
	rows := [][]string{{"NODE", "STATE", "REPLICAS", "DETAIL"}}
	for i := range nodes {
		node := &nodes[i]
		style, replicas := map[stepState]lipgloss.Style{broken: bad, done: good, underWay: busy}[nodeStanding(node)], "-"
		if node.State == "initial" {
			style = faint
		}
		if node.Replicas != nil {
			replicas = fmt.Sprint(*node.Replicas)
		}
		rows = append(rows, []string{oneLine(node.Name), style.Render(oneLine(node.State)), replicas, oneLine(node.Message)})
	}
	return columns("", rows)
}

// titledRows is empty without rows.
func titledRows(title string, rows [][]string) []string {
	if len(rows) == 0 {
		return nil
	}
	return append([]string{"", strong.Render(title)}, columns("  ", rows)...)
}

func valueRows(prefix string, values map[string]string) (rows [][]string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rows = append(rows, []string{oneLine(prefix + name), cell(values[name])})
	}
	return rows
}

// Outputs prints those of a topology or a workflow, if there are any.
func Outputs(w io.Writer, outputs map[string]string) {
	write(styled(w), titledRows("Outputs:", valueRows("", outputs))...)
}

// TopologyStatus prints a Topology's state, its nodes, their attributes, its outputs and its recent tasks.
func TopologyStatus(w io.Writer, d *topologies.Details, now time.Time) {
	lines := columns("", [][]string{
		{"Topology:", d.Key().String()},
		{"Phase:", explained(topologyPhaseCell(&d.Summary), oneLine(d.Message))},
		{"Revision:", number(d.Revision)},
		{"Cluster:", cmp.Or(d.Cluster, "(hub)")},
		{"Namespace:", cell(d.TargetNamespace)},
	})
	if len(d.Nodes) > 0 {
		lines = slices.Concat(lines, []string{""}, templateTable(d.Nodes))
	}
	var attributes, tasks [][]string
	for i := range d.Nodes {
		attributes = append(attributes, valueRows(d.Nodes[i].Name+".", d.Nodes[i].Attributes)...)
	}
	for i := max(len(d.Tasks)-recentTasks, 0); i < len(d.Tasks); i++ {
		task := &d.Tasks[i]
		style := map[v1alpha1.TaskState]lipgloss.Style{v1alpha1.TaskRunning: busy, v1alpha1.TaskDone: good, v1alpha1.TaskFailed: bad}[task.State]
		tasks = append(tasks, []string{
			task.ID, oneLine(topologies.TaskName(task)), style.Render(oneLine(string(task.State))), ago(task.StartedAt.Time, now), ansi.Truncate(oneLine(task.Error), maxListedMessage, "…"),
		})
	}
	write(styled(w), slices.Concat(lines, titledRows("Attributes:", attributes), titledRows("Outputs:", valueRows("", d.Outputs)), titledRows("Tasks:", tasks))...)
}

// TopologyLogLine prints an entry of a Topology's log.
func TopologyLogLine(w io.Writer, entry *v1alpha1.LogEntry) {
	text := entry.Text
	switch entry.Kind {
	case v1alpha1.EventTask:
		text = fmt.Sprintf("task %s (%s) is %s", entry.Task, strings.TrimSpace(string(entry.TaskType)+" "+entry.Workflow), text)
	case v1alpha1.EventStep:
		text = fmt.Sprintf("step %s is %s", entry.Step, text)
	case v1alpha1.EventAttribute:
		text = entry.Attribute + " = " + text
	case v1alpha1.EventNode, v1alpha1.EventDeployment:
		text = "now " + text
	}
	if entry.Node != "" {
		text = entry.Node + ": " + strings.TrimPrefix(text, "node "+entry.Node+": ")
	}
	Say(w, "%s %-5s %s", entry.Time.Local().Format(time.DateTime), cmp.Or(string(entry.Level), "EVENT"), text)
}
