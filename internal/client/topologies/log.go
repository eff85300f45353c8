package topologies

import (
	"context"
	"fmt"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
)

// logEnd is the index of a Topology's newest page. Zero, where that is not known, only costs reading more.
func (c *Client) logEnd(ctx context.Context, t *v1alpha1.Topology) uint64 {
	if t == nil {
		return 0
	}
	index, _ := c.Log(t.Namespace, t.UID).Last(ctx)
	return index
}

// A logTail reads a log in step with its Topology's status, which has the operator's last page before that is stored.
type logTail struct {
	reader chronicle.Reader
	index  uint64
	// at is the journal that it has caught up with, or nil.
	at *v1alpha1.TopologyLog
	// seen knows pages by their first entries.
	seen map[string]bool
}

func (c *Client) newLogTail(ticket *TaskTicket) *logTail {
	t := ticket.Topology
	tail := &logTail{reader: c.Log(t.Namespace, t.UID), index: ticket.logFrom, seen: map[string]bool{}}
	if !ticket.Joined {
		tail.unseen(t.Status.Log.Pending)
	}
	return tail
}

func (l *logTail) unseen(page []v1alpha1.LogEntry) []v1alpha1.LogEntry {
	if len(page) == 0 {
		return nil
	}
	key := fmt.Sprint(page[0].Time.UnixMicro(), len(page), page[0].Text)
	if l.seen[key] {
		return nil
	}
	l.seen[key] = true
	return page
}

func (l *logTail) take(pages []chronicle.Page, err error) ([]v1alpha1.LogEntry, error) {
	var entries []v1alpha1.LogEntry
	for _, page := range pages {
		entries, l.index = append(entries, l.unseen(page.Entries)...), page.Index
	}
	return entries, err
}

// news gives the entries up to a journal. It asks the hub only for what that does not have itself.
func (l *logTail) news(ctx context.Context, now v1alpha1.TopologyLog) (entries []v1alpha1.LogEntry, err error) {
	if was := l.at; was == nil || now.Relayed != was.Relayed || now.Page-was.Page > min(len(now.Pending), 1) {
		entries, err = l.take(l.reader.After(ctx, l.index))
	}
	l.at = &now
	return append(entries, l.unseen(now.Pending)...), err
}

// ReadLog gives each entry of a Topology's log. If it follows, it goes on until ctx ends or the Topology is gone.
func (c *Client) ReadLog(ctx context.Context, t *v1alpha1.Topology, follow bool, each func(v1alpha1.LogEntry)) error {
	tail := c.newLogTail(&TaskTicket{Topology: t, Joined: true})
	entries, err := tail.news(ctx, t.Status.Log)
	for err == nil {
		for _, entry := range entries {
			if each(entry); entry.Kind == v1alpha1.EventDeployment && strings.EqualFold(entry.Text, string(v1alpha1.TopologyPurged)) {
				return nil
			}
		}
		if !follow {
			return nil
		}
		entries, err = tail.take(tail.reader.Await(ctx, tail.index))
	}
	if follow && ctx.Err() != nil {
		return nil
	}
	return err
}
