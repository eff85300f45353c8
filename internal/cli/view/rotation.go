package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/rotations"
)

// RotationState words how a rotation that rests stands.
func RotationState(s rotations.Summary) string {
	return explained(ansi.Strip(phaseCell(s)), s.Message)
}

func phaseCell(s rotations.Summary) string {
	switch {
	case s.Status == upgrademgr.PhaseCompleted:
		return good.Render(string(s.Status))
	case s.Status == upgrademgr.PhaseError:
		return bad.Render(string(s.Status))
	case s.Reason == upgrademgr.ReasonPaused:
		return unsure.Render("paused")
	}
	return busy.Render(oneLine(string(s.Status)))
}

// Rotations prints one row for each rotation.
func Rotations(w io.Writer, summaries []rotations.Summary, now time.Time) {
	rows := [][]string{{"NAME", "NAMESPACE", "GROUP", "CLUSTER", "STATUS", "CURRENT", "CREATED", "MESSAGE"}}
	for _, s := range summaries {
		rows = append(rows, []string{
			s.Name, s.Namespace, cell(s.Group), cmp.Or(oneLine(s.Cluster), "(hub)"), phaseCell(s), fmt.Sprintf("%d/%d", s.Processed, s.Total),
			ago(s.Created, now), ansi.Truncate(oneLine(s.Message), maxListedMessage, "…"),
		})
	}
	write(styled(w), columns("", rows)...)
}

func nodeTable(nodes []upgrademgr.Member, failed bool) []string {
	if len(nodes) == 0 {
		return nil
	}
	rows := [][]string{{"NODE", "INSTANCE", "ZONE", "STEP", "DETAIL"}}
	for _, m := range nodes {
		at, detail := busy.Render(oneLine(string(m.Step))), m.Message
		switch {
		case m.Step == "":
			at, detail = faint.Render("waiting"), m.Why
		case m.Step == upgrademgr.StepCompleted:
			at = good.Render(string(m.Step))
		case failed:
			at = bad.Render("stopped at " + oneLine(string(m.Step)))
		}
		rows = append(rows, []string{cell(m.NodeName), cell(m.InstanceID), cell(m.Zone), at, oneLine(detail)})
	}
	return columns("", rows)
}

// RotationNodes prints the table of a rotation's nodes.
func RotationNodes(w io.Writer, s rotations.Summary) {
	write(styled(w), nodeTable(s.Nodes, s.Status == upgrademgr.PhaseError)...)
}

// RotationStatus prints a rotation's state and its nodes.
func RotationStatus(w io.Writer, s rotations.Summary) {
	facts := [][]string{
		{"RollingUpgrade:", s.Namespace + "/" + s.Name},
		{"Group:", cell(s.Group) + " on " + oneLine(client.ClusterName(s.Cluster))},
		{"Status:", explained(phaseCell(s), oneLine(s.Message))},
		{"Current:", fmt.Sprintf("%d of %d", s.Processed, s.Total)},
	}
	if len(s.Standby) > 0 {
		facts = append(facts, []string{"Standby:", oneLine(strings.Join(s.Standby, ", "))})
	}
	write(styled(w), columns("", facts)...)
	if len(s.Nodes) > 0 {
		write(w, "")
		RotationNodes(w, s)
	}
}

// RotationPlan prints what a rotation would do.
func RotationPlan(w io.Writer, plan *upgrademgr.Plan) {
	rows := [][]string{{"BATCH", "NODE", "INSTANCE", "ZONE", "STALE BECAUSE"}}
	for i, batch := range plan.Batches {
		for _, node := range batch.Nodes {
			rows = append(rows, []string{number(i + 1), cell(node.NodeName), cell(node.InstanceID), cell(node.Zone), oneLine(node.Why)})
		}
	}
	lines := []string{oneLine(fmt.Sprintf("Group %s launches %s. Stale instances: %d of %d.", plan.Group, plan.Target, len(rows)-1, plan.Instances))}
	if len(plan.Batches) > 0 {
		lines = slices.Concat(lines, []string{"", strong.Render("Batches, in " + oneLine(plan.Mode) + " mode:")}, columns("  ", rows), []string{""}, blockedPods(plan.Blocked))
	}
	write(styled(w), lines...)
	for _, warning := range plan.Warnings {
		Warn(w, warning)
	}
}

func blockedPods(pods []upgrademgr.BlockedPod) []string {
	if len(pods) == 0 {
		return []string{"No budget blocks a pod on these nodes at present."}
	}
	rows := [][]string{{"POD", "NODE", "BUDGET", "WHY"}}
	for _, pod := range pods {
		rows = append(rows, []string{cell(pod.Pod), cell(pod.Node), cell(strings.Join(pod.Budgets, ", ")), oneLine(pod.Why)})
	}
	return append([]string{strong.Render("Pods whose budgets would block a drain:")}, columns("  ", rows)...)
}

// A roster is what a Progress last saw of a rotation.
type roster struct {
	rotation *rotations.Summary
}

// ObserveRotation shows a table of the nodes on a terminal, and elsewhere a line for each step.
func (p *Progress) ObserveRotation(s rotations.Summary) {
	p.mu.Lock()
	defer p.mu.Unlock()
	news := p.roster.observe(s)
	if p.terminal != nil {
		news = nil
	}
	p.show(news)
}

func (r *roster) observe(s rotations.Summary) (news []step) {
	if r.rotation == nil {
		news = append(news, step{state: heading, text: fmt.Sprintf("RollingUpgrade %s/%s of group %s", s.Namespace, s.Name, s.Group)})
	}
	before, was := cmp.Or(r.rotation, &rotations.Summary{}), map[string]upgrademgr.Member{}
	for _, m := range before.Nodes {
		was[m.InstanceID] = m
	}
	for _, m := range s.Nodes {
		// Which pods are on their way out changes all the time.
		switch old := was[m.InstanceID]; {
		case m.Step == upgrademgr.StepCompleted && old.Step != m.Step:
			news = append(news, step{state: done, text: m.Name() + " is replaced"})
		case m.Step != "" && m.Step != old.Step && heldPod(m) == "":
			news = append(news, step{state: underWay, text: fmt.Sprintf("%s: %s", m.Name(), m.Step)})
		case heldPod(m) != "" && heldPod(m) != heldPod(old):
			news = append(news, step{state: underWay, text: fmt.Sprintf("%s: %s: %s", m.Name(), m.Step, m.Message)})
		}
	}
	if s.Reason != before.Reason && s.Reason != upgrademgr.ReasonRotating && !s.Status.Ended() {
		news = append(news, step{state: underWay, text: s.Message})
	}
	r.rotation = &s
	return news
}

func heldPod(m upgrademgr.Member) string {
	if len(m.Blocked) == 0 || len(m.Blocked[0].Budgets) == 0 {
		return ""
	}
	return m.Blocked[0].Pod
}

// frame fits the table on the screen. If it is too long, it begins at the batch.
func (r *roster) frame(elapsed time.Duration, width, height int) []string {
	s, room := r.rotation, max(height-4, 1)
	from := slices.IndexFunc(s.Nodes, func(m upgrademgr.Member) bool { return m.Step != upgrademgr.StepCompleted })
	if from < 0 || from > len(s.Nodes)-room {
		from = max(len(s.Nodes)-room, 0)
	}
	shown := s.Nodes[from:min(from+room, len(s.Nodes))]
	summary := fmt.Sprintf("%d/%d current, %s", s.Processed, s.Total, s.Message)
	return tableFrame(nodeTable(shown, false), summary, len(s.Nodes)-len(shown), "nodes", elapsed, width, height)
}
