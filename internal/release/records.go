package release

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/release/common"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/manifest"
	"github.com/davit-io/davit/internal/release/record"
)

// An operation's ID names its Instance and its revision, so a record's stamp
// tells whether davit made that very revision or another tool copied the label.
func (r *run) newID(revision int) string {
	return idPrefixFor(r.inst.UID, revision) + strings.ToLower(rand.Text()[:8])
}

func idPrefix(instance types.UID) string {
	sum := sha256.Sum256([]byte(instance))
	return fmt.Sprintf("%x-", sum[:4])
}

func idPrefixFor(instance types.UID, revision int) string {
	return fmt.Sprintf("%s%d-", idPrefix(instance), revision)
}

// MadeBy reports whether an Instance created the revision.
func MadeBy(instance types.UID, header record.Header) bool {
	return strings.HasPrefix(header.Stamp, idPrefixFor(instance, header.Revision))
}

func (r *run) made(header record.Header) bool { return MadeBy(r.inst.UID, header) }

// stillborn reports whether a record arrived after its operation had been given up.
func (r *run) stillborn(header record.Header) bool {
	if op := r.status.Operation; !r.made(header) || !header.Status.IsPending() || op != nil && op.ID == header.Stamp {
		return false
	}
	return !slices.ContainsFunc(r.status.History, func(known v1alpha1.Revision) bool { return known.Operation == header.Stamp })
}

// readHistory lists the release's records, and removes the stillborn ones.
func (r *run) readHistory(ctx context.Context) (record.History, error) {
	if r.history != nil {
		return *r.history, nil
	}
	history, err := r.store.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, header := range history {
		if r.journal == nil || !r.stillborn(header) {
			continue
		}
		if err := r.Confirm(ctx); err != nil {
			return nil, err
		}
		if err := r.store.Delete(ctx, header); err != nil {
			return nil, err
		}
		delete(r.records, header.Revision)
	}
	history = slices.DeleteFunc(history, r.stillborn)
	r.history = &history
	return history, nil
}

// readRecord reads a revision as it is. Its error may be record.ErrMissing or record.ErrCorrupt.
func (r *run) readRecord(ctx context.Context, revision int) (*record.Record, error) {
	if rec := r.records[revision]; rec != nil {
		return rec, nil
	}
	rec, err := r.store.Get(ctx, revision)
	if err == nil {
		r.records[revision] = rec
	}
	return rec, err
}

// trustedRecord reads a revision whose content is to be sent to the cluster, and checks it against the journal.
func (r *run) trustedRecord(ctx context.Context, revision int) (*record.Record, error) {
	rec, err := r.readRecord(ctx, revision)
	switch {
	case errors.Is(err, record.ErrMissing):
		return nil, fail(v1alpha1.ReasonRevisionMissing, err.Error())
	case errors.Is(err, record.ErrCorrupt):
		return nil, fail(v1alpha1.ReasonRecordCorrupt, err.Error())
	case err != nil:
		return nil, err
	}
	known, _ := findRevision(r.status, revision)
	want := known.RecordDigest
	if op := r.status.Operation; op != nil && op.Revision == revision && op.RecordDigest != "" {
		want = op.RecordDigest
	} else if known.Action != v1alpha1.ActionAdopt && known.Operation != rec.Header().Stamp {
		// Another tool has made a revision of that number since.
		want = ""
	}
	if want != "" && want != rec.Digest() {
		return nil, fail(v1alpha1.ReasonRecordCorrupt, fmt.Sprintf("the Helm record of revision %d has been altered since davit stored it", revision))
	}
	return rec, nil
}

func unreadable(err error) bool {
	return errors.Is(err, record.ErrMissing) || errors.Is(err, record.ErrCorrupt)
}

// setStatus changes a record's status, and writes nothing if it has it already. An empty description keeps the old one.
func (r *run) setStatus(ctx context.Context, rec *record.Record, status common.Status, description string) error {
	if rec.Info.Status == status {
		return nil
	}
	rec.Info.Status = status
	if description != "" {
		rec.Info.Description = description
	}
	r.history = nil
	return r.store.Update(ctx, rec)
}

// parse gives the documents of a record's manifest.
func (r *run) parse(rec *record.Record) ([]manifest.Document, error) {
	if docs, parsed := r.documents[rec]; parsed {
		return docs, nil
	}
	docs, err := manifest.Parse(fmt.Sprintf("revision %d", rec.Version), rec.Manifest)
	if err != nil {
		return nil, err
	}
	r.documents[rec] = docs
	return docs, nil
}
