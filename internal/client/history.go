package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release/record"
)

// An Origin says who made a revision.
type Origin string

// The origins.
const (
	OriginDavit Origin = "davit"
	// OriginAdopted is the revision that davit took over.
	OriginAdopted Origin = "adopted"
	// OriginForeign is any other revision that another tool wrote.
	OriginForeign Origin = "foreign"
)

// A Revision is one entry of a release's history.
type Revision struct {
	Revision    int           `json:"revision"`
	Updated     time.Time     `json:"updated"`
	Status      common.Status `json:"status"`
	Chart       string        `json:"chart"`
	AppVersion  string        `json:"appVersion,omitempty"`
	Origin      Origin        `json:"origin"`
	Description string        `json:"description"`
}

// A History is a release's revisions, oldest first.
type History struct {
	Revisions []Revision
	// Unread says why Helm's records could not be read, if so. Foreign revisions are then missing.
	Unread error
}

// History reads a release's revisions from Helm's records.
func (c *Client) History(ctx context.Context, key Key) (History, error) {
	inst, err := c.Get(ctx, key)
	if err != nil {
		return History{}, err
	}
	revisions, err := c.recordedHistory(ctx, inst)
	if OutOfSight(err) {
		return History{Revisions: journalHistory(inst), Unread: err}, nil
	}
	return History{Revisions: revisions}, err
}

func (c *Client) recordedHistory(ctx context.Context, inst *v1alpha1.Instance) ([]Revision, error) {
	records, err := c.recordsOf(ctx, inst)
	if err != nil {
		return nil, err
	}
	headers, err := records.List(ctx)
	if err != nil {
		return nil, err
	}
	revisions := make([]Revision, len(headers))
	return revisions, kube.Each(headers, func(i int, header record.Header) error {
		entry := &revisions[i]
		*entry = Revision{Revision: header.Revision, Updated: header.Created, Status: header.Status, Origin: originOf(inst, header)}
		r, err := records.Get(ctx, header.Revision)
		if errors.Is(err, record.ErrCorrupt) || errors.Is(err, record.ErrMissing) {
			entry.Description = err.Error()
			return nil
		}
		if err != nil {
			return err
		}
		entry.Updated, entry.Chart, entry.Description = r.Info.LastDeployed, r.ChartName(), r.Info.Description
		if r.Chart != nil && r.Chart.Metadata != nil {
			entry.AppVersion = r.Chart.Metadata.AppVersion
		}
		return nil
	})
}

func originOf(inst *v1alpha1.Instance, header record.Header) Origin {
	own, op := ownRevision(inst, header), inst.Status.Operation
	switch {
	case own != nil && own.Action == v1alpha1.ActionAdopt:
		return OriginAdopted
	case own != nil, op != nil && op.Revision == header.Revision && op.ID == header.Stamp:
		return OriginDavit
	}
	return OriginForeign
}

func journalHistory(inst *v1alpha1.Instance) []Revision {
	revisions := []Revision{}
	for _, r := range inst.Status.History {
		entry := Revision{
			Revision: r.Number, Updated: r.Time.Time, Status: journalStatus(inst, r), Chart: r.Chart, Origin: OriginDavit,
			Description: fmt.Sprintf("%s: %s", r.Action, r.Result),
		}
		if r.Action == v1alpha1.ActionAdopt {
			entry.Origin = OriginAdopted
		}
		revisions = append(revisions, entry)
	}
	return revisions
}

// Notes reads what the chart had to say about a revision.
func (c *Client) Notes(ctx context.Context, inst *v1alpha1.Instance, revision int) (string, error) {
	r, err := c.record(ctx, inst, revision)
	if err != nil {
		return "", err
	}
	return r.Info.Notes, nil
}
