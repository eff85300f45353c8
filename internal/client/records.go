package client

import (
	"context"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/record"
)

// recordsOf opens the Helm records of an Instance's release.
func (c *Client) recordsOf(ctx context.Context, inst *v1alpha1.Instance) (record.Store, error) {
	target, err := c.ClusterOf(ctx, inst)
	return record.Store{Cluster: target, Namespace: inst.StorageNamespace(), Name: inst.ReleaseName()}, err
}

func (c *Client) record(ctx context.Context, inst *v1alpha1.Instance, revision int) (*record.Record, error) {
	records, err := c.recordsOf(ctx, inst)
	if err != nil {
		return nil, err
	}
	return records.Get(ctx, revision)
}

// headers lists a release's records. Where they are out of sight the journal stands in, if it knows the deployed one.
func (c *Client) headers(ctx context.Context, inst *v1alpha1.Instance) (headers record.History, err error) {
	records, err := c.recordsOf(ctx, inst)
	if err == nil {
		headers, err = records.List(ctx)
	}
	adopting := inst.Spec.Adopt && inst.Status.Revision == 0
	if OutOfSight(err) && !diverged(inst) && !adopting {
		return journalHeaders(inst), nil
	}
	return headers, err
}

// journalHeaders are the records that davit has made or adopted.
func journalHeaders(inst *v1alpha1.Instance) record.History {
	var headers record.History
	for _, r := range inst.Status.History {
		headers = append(headers, record.Header{Revision: r.Number, Stamp: r.Operation, Status: journalStatus(inst, r)})
	}
	if op := inst.Status.Operation; op != nil && op.Revision > headers.Newest().Revision {
		headers = append(headers, record.Header{Revision: op.Revision, Stamp: op.ID, Status: common.StatusPendingUpgrade})
	}
	return headers
}

func journalStatus(inst *v1alpha1.Instance, r v1alpha1.Revision) common.Status {
	switch {
	case r.Number == inst.Status.Revision:
		return common.StatusDeployed
	case r.Result != v1alpha1.ResultSucceeded:
		return common.StatusFailed
	}
	return common.StatusSuperseded
}
