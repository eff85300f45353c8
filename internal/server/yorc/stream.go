package yorc

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
)

const (
	indexHeader = "X-Yorc-Index"
	// emptyIndex is that of a stream without entries. At 0, the CLI would ask again without a pause.
	emptyIndex = 1

	defaultWait = 5 * time.Minute
	maxWait     = 10 * time.Minute
	// pendingWait is for a page that the status has announced.
	pendingWait = 2 * time.Second
)

// A stream is one view of the log.
type stream struct {
	key     string
	convert func(deployment string, entry v1alpha1.LogEntry) []record
}

var events, logs = stream{"events", eventsOf}, stream{"logs", linesOf}

// A poll gathers one answer.
type poll struct {
	*call
	stream
	reader chronicle.Reader
	// t is nil for the stream of all deployments.
	t *v1alpha1.Topology
	// index is how far it has read.
	index uint64
	found []record
}

func (s stream) serve(c *call, ctx context.Context) (reply, error) { //nolint:revive // the other handlers are methods of call
	index, wait, err := c.pollParameters()
	if err != nil {
		return reply{}, err
	}
	p := &poll{call: c, stream: s, reader: topologies.On(c.client).Log(c.Namespace, ""), index: index, found: []record{}}
	id := c.request.PathValue("id")
	if id != "" {
		if p.t, err = c.topology(ctx, id); err == nil {
			p.reader.UID = p.t.UID
		}
	}
	head := c.request.Method == http.MethodHead
	switch {
	case errors.Is(err, client.ErrNotFound) && !head && index > emptyIndex:
		err = p.readRemains(ctx, id, err)
	case err != nil:
	case head:
		p.index, err = p.last(ctx)
	case index == 0:
		err = p.readAll(ctx)
	default:
		err = p.follow(ctx, wait)
	}
	if err != nil {
		return reply{}, err
	}
	c.writer.Header().Set(indexHeader, strconv.FormatUint(p.index, 10))
	if head {
		return reply{code: http.StatusOK}, nil
	}
	return show(map[string]any{s.key: p.found, "last_index": p.index}), nil
}

func (c *call) pollParameters() (index uint64, wait time.Duration, err error) {
	query := c.request.URL.Query()
	if index, err = strconv.ParseUint(cmp.Or(query.Get("index"), strconv.Itoa(emptyIndex)), 10, 64); err != nil {
		return 0, 0, badRequest("index must be a whole number of 0 or more, not %.40q", query.Get("index"))
	}
	if wait, err = time.ParseDuration(cmp.Or(query.Get("wait"), defaultWait.String())); err != nil || wait < 0 {
		return 0, 0, badRequest("wait must be a duration such as 30s, not %.40q", query.Get("wait"))
	}
	return index, min(wait, maxWait), nil
}

func (p *poll) take(pages []chronicle.Page) {
	for _, page := range pages {
		for _, entry := range page.Entries {
			p.found = append(p.found, p.convert(page.Deployment, entry)...)
		}
		p.index = page.Index
	}
}

// least is the lowest index that the stream can be at.
func (p *poll) least() uint64 {
	if p.t != nil {
		return emptyIndex
	}
	return max(p.floor.Load(), emptyIndex)
}

func (p *poll) last(ctx context.Context) (uint64, error) {
	index, err := p.reader.Last(ctx)
	return max(index, p.least()), err
}

// readAll includes the page that the status announces, so that whoever has seen a task end finds that in the log.
func (p *poll) readAll(ctx context.Context) error {
	// It is taken first: a floor that rose during the reading could be beyond pages that were not read.
	least := p.least()
	pages, err := p.reader.After(ctx, 0)
	p.take(pages)
	soon, cancel := context.WithTimeout(ctx, pendingWait)
	defer cancel()
	for late := err; late == nil && p.t != nil && !hasPending(pages, p.t.Status.Log.Pending); {
		if pages, late = p.reader.Await(soon, p.index); late == nil {
			p.take(pages)
		}
	}
	p.index = max(p.index, least)
	return err
}

func hasPending(pages []chronicle.Page, pending []v1alpha1.LogEntry) bool {
	return len(pending) == 0 || slices.ContainsFunc(pages, func(page chronicle.Page) bool {
		return len(page.Entries) == len(pending) && page.Entries[0].Time.Equal(&pending[0].Time)
	})
}

// follow reads what is new, and waits if the stream has no part of that.
func (p *poll) follow(ctx context.Context, wait time.Duration) error {
	pages, err := p.reader.After(ctx, p.index)
	if p.take(pages); err != nil || len(p.found) > 0 {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if p.t != nil && p.t.DeletionTimestamp != nil {
		// The caller may have had the last page already, and ends only at a 404.
		go func() {
			if p.awaitGone(waiting, p.t) == nil {
				cancel()
			}
		}()
	}
	for len(p.found) == 0 && waiting.Err() == nil {
		if pages, err := p.reader.Await(waiting, p.index); err == nil {
			p.take(pages)
		} else if waiting.Err() == nil {
			return err
		}
	}
	if len(p.found) > 0 {
		return nil
	}
	// A client that brings its index from a Yorc server would otherwise wait for ever.
	last, err := p.last(ctx)
	p.index = min(p.index, last)
	return err
}

// readRemains gives a caller who has followed a deployment the rest of its log after a purge, and only then the 404.
func (p *poll) readRemains(ctx context.Context, id string, gone error) error {
	pages, err := p.reader.After(ctx, p.index)
	p.take(slices.DeleteFunc(pages, func(page chronicle.Page) bool { return page.Deployment != id }))
	if err == nil && len(p.found) == 0 {
		return gone
	}
	return err
}
