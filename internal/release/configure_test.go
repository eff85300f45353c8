package release

import (
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestAim(t *testing.T) {
	type status = v1alpha1.InstanceStatus
	of := func(chart, configs v1alpha1.ContentDigest) v1alpha1.Snapshot {
		return v1alpha1.Snapshot{Chart: chart, Configs: configs}
	}
	made := func(number int, action v1alpha1.Action, result v1alpha1.Result, inputs v1alpha1.Snapshot) v1alpha1.Revision {
		return v1alpha1.Revision{Number: number, Action: action, Result: result, Inputs: inputs, Basis: v1alpha1.Basis{Configs: inputs.Configs}}
	}
	installed := made(1, v1alpha1.ActionInstall, v1alpha1.ResultSucceeded, of("old", "a"))
	failed := made(2, v1alpha1.ActionUpgrade, v1alpha1.ResultFailed, of("new", "a"))
	recovered := made(3, v1alpha1.ActionRollback, v1alpha1.ResultSucceeded, of("old", "a"))
	configured := made(4, v1alpha1.ActionConfigure, v1alpha1.ResultSucceeded, of("old", "b"))
	pinned := recovered
	pinned.RollbackTo, pinned.Basis.Configs = 1, "b"
	failure := func(configs v1alpha1.ContentDigest) *v1alpha1.Failure {
		return &v1alpha1.Failure{Action: v1alpha1.ActionUpgrade, Inputs: of("new", configs)}
	}
	history := func(revisions ...v1alpha1.Revision) []v1alpha1.Revision { return revisions }

	tests := map[string]struct {
		status status
		spec   target
		// configs are the Configs that are asked for.
		configs v1alpha1.ContentDigest
		want    target
		// then is Configure, or the action's name otherwise, or Stalled.
		then string
	}{
		"a change of Configs alone runs no hooks": {
			status{Revision: 1, History: history(installed)}, target{Inputs: of("old", "b")}, "b", target{Inputs: of("old", "b")}, "Configure",
		},
		"with a new chart it is an upgrade": {
			status{Revision: 1, History: history(installed)}, target{Inputs: of("new", "b")}, "b", target{Inputs: of("new", "b")}, "Upgrade",
		},
		"going back from an upgrade that stayed half done is an upgrade": {
			status{Revision: 1, History: history(installed, failed), Failure: failure("a")}, target{Inputs: of("old", "b")}, "b", target{Inputs: of("old", "b")}, "Upgrade",
		},
		"after an upgrade was rolled back, Configs go ahead without it": {
			status{Revision: 3, History: history(failed, recovered), Failure: failure("a")}, target{Inputs: of("new", "b")}, "b", target{Inputs: of("old", "b")}, "Configure",
		},
		"and then its failure stands again": {
			status{Revision: 4, History: history(recovered, configured), SetAside: failure("a")}, target{Inputs: of("new", "b")}, "b", target{Inputs: of("new", "a")}, "Stalled",
		},
		"Configs that came with the upgrade wait for it": {
			status{Revision: 3, History: history(failed, recovered), Failure: failure("b")}, target{Inputs: of("new", "b")}, "b", target{Inputs: of("new", "b")}, "Stalled",
		},
		"Configs do not roll back an upgrade that may have migrated data": {
			status{Revision: 1, History: history(installed, failed), Failure: failure("a")}, target{Inputs: of("new", "b")}, "b", target{Inputs: of("new", "a")}, "Stalled",
		},
		"a pin overrules the Configs of its time": {
			status{Revision: 3, History: history(pinned)}, target{RollbackTo: 1}, "b", target{RollbackTo: 1}, "Rollback",
		},
		"later Configs are laid over a pin": {
			status{Revision: 3, History: history(pinned)}, target{RollbackTo: 1}, "c", target{Inputs: of("old", "c")}, "Configure",
		},
		"a new pin comes before new Configs": {
			status{Revision: 3, History: history(pinned)}, target{RollbackTo: 2}, "c", target{RollbackTo: 2}, "Rollback",
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			inst := &v1alpha1.Instance{Status: tt.status}
			g := &goal{target: tt.spec, configs: tt.configs}
			// The second call sees what the first has done to the status.
			for range 2 {
				got := g.aim(inst)
				then := string(got.action(inst))
				if got.failed(inst) {
					then = "Stalled"
				}
				if got != tt.want || then != tt.then {
					t.Errorf("aim() = %+v and then %s, want %+v and then %s", got, then, tt.want, tt.then)
				}
			}
		})
	}
}
