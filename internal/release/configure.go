package release

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/release/record"
	"github.com/davit-io/davit/internal/render"
)

func withConfigs(inputs v1alpha1.Snapshot, digest v1alpha1.ContentDigest) v1alpha1.Snapshot {
	inputs.Configs = digest
	return inputs
}

// configures reports whether only Configs lie between a target and all that the cluster may have.
func (t target) configures(status *v1alpha1.InstanceStatus) bool {
	deployed := status.Deployed()
	if t.RollbackTo != 0 || deployed.Result != v1alpha1.ResultSucceeded || deployed.Inputs.Chart == "" {
		return false
	}
	changed := slices.ContainsFunc(status.History, func(known v1alpha1.Revision) bool {
		return known.Number >= deployed.Number && withConfigs(known.Inputs, t.Inputs.Configs) != t.Inputs
	})
	return !changed && (t.Inputs != deployed.Inputs || status.LastRevision().Action == v1alpha1.ActionConfigure && status.LastRevision().Number != deployed.Number)
}

// aim is the target to work on. While the release is pinned, or its upgrade has failed, a change of Configs
// is laid over what is deployed: it must neither wait for ever nor run that upgrade's hooks again.
// aim moves the upgrade's failure aside for that time, and back afterwards.
func (g *goal) aim(inst *v1alpha1.Instance) target {
	status := &inst.Status
	deployed := status.Deployed()
	over := target{Inputs: withConfigs(deployed.Inputs, g.configs)}
	if g.err != nil || g.place != inst.Place() && status.Operation == nil {
		return g.target
	}
	if g.RollbackTo != 0 {
		status.SetAside = nil
		if g.configs == deployed.Basis.Configs {
			over.Inputs = deployed.Inputs
		}
		if holdsPin(deployed, g.RollbackTo) && over.configures(status) {
			return over
		}
		return g.target
	}

	upgrade := status.SetAside
	if failure := status.Failure; failure != nil && failure.Action == v1alpha1.ActionUpgrade && failure.Inputs.Chart != "" {
		upgrade = failure
	}
	status.SetAside = nil
	if upgrade == nil || retryRequested(inst) || upgrade.Refused && upgrade.Generation != inst.Generation || withConfigs(upgrade.Inputs, g.configs) != g.Inputs {
		return g.target
	}
	switch {
	case upgrade == status.Failure && (g.configs == upgrade.Inputs.Configs && !configs.ChangedSinceUpgrade(status) || upgrade.RecoverTo != 0):
		// These Configs came with the upgrade, or its rollback has yet to end.
	case over.configures(status) || status.Operation != nil && upgrade != status.Failure:
		if status.SetAside = upgrade; status.Failure == upgrade {
			status.Failure = nil
		}
		return over
	default:
		status.Failure = upgrade
	}
	return failedTarget(upgrade)
}

// generatedOf gives what a revision's random and time functions returned, if its record still has it unaltered.
func generatedOf(known v1alpha1.Revision, rec *record.Record) []byte {
	if known.Basis.Generated != rec.GeneratedDigest() {
		return nil
	}
	return rec.Generated
}

// renderConfigured renders inputs as the deployed revision was rendered, so that only their Configs make a difference.
func (r *run) renderConfigured(ctx context.Context, inputs v1alpha1.Snapshot) (*render.Result, error) {
	deployed := r.status.Deployed()
	rec, err := r.trustedRecord(ctx, deployed.Number)
	if err != nil {
		return nil, err
	}
	replay := generatedOf(deployed, rec)
	result, err := r.render(ctx, inputs, deployed.Basis, renderOptions{replay: replay})
	if err == nil && r.inst.Spec.Hooks.IgnoreConfigs {
		result.Hooks = unrun(rec.Hooks)
	}
	if err != nil || replay != nil || result.Generated == nil {
		return result, err
	}
	// Nothing was recorded. That is no loss if the deployed revision comes out the same again.
	again, err := r.render(ctx, deployed.Inputs, deployed.Basis, renderOptions{})
	if err != nil {
		return nil, err
	}
	if again.Generated != nil && strings.TrimSpace(again.Manifest) != strings.TrimSpace(rec.Manifest) {
		return nil, fail(v1alpha1.ReasonRenderFailed, fmt.Sprintf("revision %d has generated values, such as passwords, that davit has no record of, "+
			"and a Config must not change them: make a revision with %s first", deployed.Number, command(r.inst, "upgrade", "CHART")))
	}
	return result, nil
}
