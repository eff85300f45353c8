package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/server/web/board"
)

// logTail is how many lines of each container the page has.
const logTail = 200

type logSource struct {
	Name, Trouble string
	Lines         []string
}

func showLogs(v *visitor) (*page, error) {
	inst, err := v.hub.Get(v.ctx, v.key())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(v.ctx, 2*clusterPatience)
	defer cancel()
	var sources []*logSource
	err = v.observer(inst.Spec.ServiceAccountName).Logs(ctx, v.key(), client.LogOptions{Tail: logTail}, func(line client.LogLine) {
		at := slices.IndexFunc(sources, func(s *logSource) bool { return s.Name == line.Source })
		if at < 0 {
			at, sources = len(sources), append(sources, &logSource{Name: line.Source})
		}
		if line.Err != nil {
			sources[at].Trouble = client.Brief(line.Err)
		} else {
			sources[at].Lines = append(sources[at].Lines, line.Text)
		}
	})
	return &page{Template: "logs", Title: "Logs of " + inst.Name, concerns: about(board.Instances, v.key()), poll: clusterPoll, Data: struct {
		Entry   *board.Entry
		Tail    int
		Sources []*logSource
	}{board.EntryOf(inst), logTail, sources}}, err
}

type comparison struct {
	Entry    *board.Entry
	Forecast forecast
}

func showRevisionDiff(v *visitor) (*page, error) {
	from, err := v.number("from")
	if err != nil {
		return nil, err
	}
	to, err := v.number("to")
	if err != nil {
		return nil, err
	}
	if from == 0 || to == 0 {
		return nil, server.Refuse(http.StatusBadRequest, "name two revisions, as from and to")
	}
	inst, err := v.hub.Get(v.ctx, v.key())
	if err != nil {
		return nil, err
	}
	changes, err := v.reader(inst).CompareRevisions(v.ctx, inst, from, to)
	data := comparison{board.EntryOf(inst), forecast{Preview: &release.Preview{Changes: changes}}}
	return &page{Template: "diff", Title: fmt.Sprintf("From revision %d to %d", from, to), Data: data}, err
}

func showDrift(v *visitor) (*page, error) {
	inst, err := v.hub.Get(v.ctx, v.key())
	if err != nil {
		return nil, err
	}
	preview, err := v.observer(inst.Spec.ServiceAccountName).Engine().Preview(v.ctx, inst.DeepCopy())
	return &page{Template: "diff", Title: "From the cluster to the spec", Data: comparison{board.EntryOf(inst), forecast{Preview: preview}}}, err
}

// number reads a revision or a version from the query. It is 0 if there is none.
func (v *visitor) number(name string) (int, error) {
	text := v.URL.Query().Get(name)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 1) {
		return 0, server.Refuse(http.StatusBadRequest, "%s must be a number from 1 up, not %.20q", name, text)
	}
	return n, nil
}
