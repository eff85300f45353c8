package topology

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/tosca"
)

const (
	// maxNoted ends a pass early, as its entries must fit into the status. noteCost stands for an entry's other fields.
	maxNoted, noteCost = 128 << 10, 200
	maxWarnings        = 50
	// trimEvery is how many pages are written before the log is cut back.
	trimEvery = 25
)

func (p *pass) isFull() bool { return p.noted >= maxNoted }

// note adds an entry of the operator's own.
func (p *pass) note(entry v1alpha1.LogEntry) {
	entry.Time, entry.Text = metav1.NowMicro(), condition.Cut(entry.Text)
	p.entries, p.noted = append(p.entries, entry), p.noted+len(entry.Text)+noteCost
}

// about begins an entry about a task.
func about(task *v1alpha1.Task) v1alpha1.LogEntry {
	return v1alpha1.LogEntry{Task: task.ID, Workflow: workflowOf(task)}
}

// say adds a line to an entry's subject.
func (p *pass) say(subject v1alpha1.LogEntry, level v1alpha1.LogLevel, format string, args ...any) {
	subject.Level, subject.Text = level, fmt.Sprintf(format, args...)
	p.note(subject)
}

func (p *pass) announce(subject v1alpha1.LogEntry, kind v1alpha1.EventKind, state string) {
	subject.Kind, subject.Text = kind, state
	p.note(subject)
}

func (p *pass) announceTask(task *v1alpha1.Task) {
	subject := about(task)
	subject.TaskType, subject.Node, subject.Operation = task.Type, task.Order.Node, task.Order.Operation
	p.announce(subject, v1alpha1.EventTask, strings.ToLower(string(task.State)))
}

func (p *pass) setPhase(phase v1alpha1.TopologyPhase) {
	if phase != "" && phase != p.status.Phase {
		p.status.Phase = phase
		p.announce(v1alpha1.LogEntry{}, v1alpha1.EventDeployment, strings.ToLower(string(phase)))
	}
}

// setState gives a node a state, and so the parts of its pods.
func (p *pass) setState(task *v1alpha1.Task, name, state string) {
	for _, part := range p.compiled.Nodes {
		if part.Unit != name {
			continue
		}
		if node := p.status.Node(part.Name); node.State != state {
			node.State = state
			subject := about(task)
			subject.Node, subject.Count = node.Name, node.Instances
			if node.Instances > 0 {
				p.announce(subject, v1alpha1.EventNode, state)
			}
		}
	}
}

func (p *pass) warnOf(task *v1alpha1.Task, warnings []tosca.Error) {
	for i := range warnings[:min(len(warnings), maxWarnings)] {
		p.say(about(task), v1alpha1.LevelWarn, "%s", warnings[i].Error())
	}
}

// turnPage puts the pass's entries into the journal. Those before have been stored, and are dropped unless more will replace them soon.
func (p *pass) turnPage() {
	if log := &p.status.Log; len(p.entries) > 0 {
		log.Page, log.Pending = log.Page+1, p.entries
	} else if p.running() == nil {
		log.Pending = nil
	}
}

// flush stores the page that the journal has.
func (p *pass) flush(ctx context.Context) error {
	log := &p.status.Log
	if len(log.Pending) == 0 || p.flushed == log.Page {
		return nil
	}
	if _, err := chronicle.Write(ctx, p.hub, p.t, strconv.Itoa(log.Page), chronicle.Page{Entries: log.Pending}); err != nil {
		return err
	}
	p.flushed, p.written = log.Page, p.written+1
	return nil
}

// storeRelayed stores what pods have shown. If a predecessor has got that far, the pass is void, and the next goes on from its cursors.
func (p *pass) storeRelayed(ctx context.Context) error {
	if len(p.relayed) == 0 {
		return nil
	}
	log := &p.status.Log
	earlier, err := chronicle.Write(ctx, p.hub, p.t, fmt.Sprint("r", log.Relayed+1), chronicle.Page{Entries: p.relayed, Cursors: log.Cursors})
	if err != nil {
		return err
	}
	if earlier != nil {
		*p.status, p.entries, p.surveyedAt = *p.stored.DeepCopy(), nil, time.Time{}
		log.Cursors = earlier.Cursors
	}
	log.Relayed, p.written = log.Relayed+1, p.written+1
	return nil
}

// trim also deletes the log of an earlier Topology of this name, when its time is up.
func (p *pass) trim(ctx context.Context) error {
	if p.written >= trimEvery || !p.trimAt.IsZero() && time.Now().After(p.trimAt) {
		left, err := chronicle.Trim(ctx, p.hub, client.ObjectKeyFromObject(p.t), p.t.UID)
		if err != nil {
			return err
		}
		if p.written, p.trimAt = 0, (time.Time{}); left > 0 {
			p.trimAt = time.Now().Add(left)
		}
	}
	if !p.trimAt.IsZero() {
		p.comeBack(time.Until(p.trimAt))
	}
	return nil
}
