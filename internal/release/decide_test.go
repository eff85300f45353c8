package release

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/release/record"
)

var inputsA, inputsB = v1alpha1.Snapshot{Chart: "a"}, v1alpha1.Snapshot{Chart: "b"}

func instanceWith(history ...v1alpha1.Revision) *v1alpha1.Instance {
	return &v1alpha1.Instance{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", Generation: 2},
		Status:     v1alpha1.InstanceStatus{History: history},
	}
}

func historyOf(statuses ...common.Status) record.History {
	history := make(record.History, len(statuses))
	for i, status := range statuses {
		history[i] = record.Header{Revision: i + 1, Status: status}
	}
	return history
}

func TestDue(t *testing.T) {
	first := v1alpha1.Revision{Number: 1, Result: v1alpha1.ResultSucceeded, Inputs: inputsA}
	superseded := v1alpha1.Revision{Number: 2, Result: v1alpha1.ResultSuperseded, Inputs: inputsB}
	rolledBack := v1alpha1.Revision{Number: 3, Result: v1alpha1.ResultSucceeded, Inputs: inputsA, RollbackTo: 1}
	diverged := func(retry string) *v1alpha1.Instance {
		inst := instanceWith(first)
		inst.Status.Divergence, inst.Spec.Requests.Retry = &v1alpha1.Cause{}, retry
		return inst
	}
	tests := map[string]struct {
		inst   *v1alpha1.Instance
		target target
		want   bool
	}{
		"a new Instance is installed":                  {instanceWith(), target{Inputs: inputsA}, true},
		"the same inputs make no revision":             {instanceWith(first), target{Inputs: inputsA}, false},
		"new inputs do":                                {instanceWith(first), target{Inputs: inputsB}, true},
		"old inputs do after a half-applied upgrade":   {instanceWith(first, superseded), target{Inputs: inputsA}, true},
		"old inputs do not once they were rolled back": {instanceWith(first, superseded, rolledBack), target{Inputs: inputsA}, false},
		"a pin is replayed once":                       {instanceWith(first, superseded, rolledBack), target{RollbackTo: 1}, false},
		"a pin on the deployed revision does nothing":  {instanceWith(first), target{RollbackTo: 1}, false},
		"another tool's revision is left alone":        {diverged(""), target{Inputs: inputsA}, false},
		"until the user asks":                          {diverged("now"), target{Inputs: inputsA}, true},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := tt.target.due(tt.inst); got != tt.want {
				t.Errorf("due() = %v, want %v", got, tt.want)
			}
		})
	}
}

func TestFailed(t *testing.T) {
	tests := map[string]struct {
		failure v1alpha1.Failure
		retry   string
		want    bool
	}{
		"failed inputs stay failed through a change of policy": {failure: v1alpha1.Failure{Inputs: inputsA, Generation: 1}, want: true},
		"other inputs are tried":                               {failure: v1alpha1.Failure{Inputs: inputsB, Generation: 2}},
		"a retry is tried":                                     {failure: v1alpha1.Failure{Inputs: inputsA, Generation: 2}, retry: "now"},
		"a refusal stands for its generation":                  {failure: v1alpha1.Failure{Inputs: inputsA, Generation: 2, Refused: true}, want: true},
		"and for no later one":                                 {failure: v1alpha1.Failure{Inputs: inputsA, Generation: 1, Refused: true}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			inst := instanceWith()
			inst.Status.Failure, inst.Spec.Requests.Retry = &tt.failure, tt.retry
			if got := (target{Inputs: inputsA}).failed(inst); got != tt.want {
				t.Errorf("failed() = %v, want %v", got, tt.want)
			}
		})
	}
}

func TestRecovery(t *testing.T) {
	tests := map[string]struct {
		action   v1alpha1.Action
		policy   v1alpha1.RollbackPolicy
		migrated int
		want     int
		says     string
	}{
		"an install is kept":                   {action: v1alpha1.ActionInstall, says: "is kept"},
		"an upgrade is rolled back":            {action: v1alpha1.ActionUpgrade, want: 1, says: "`davit retry web -n shop`"},
		"but not after a migration":            {action: v1alpha1.ActionUpgrade, migrated: 3, says: "`davit rollback web 1 -n shop`"},
		"nor after an earlier attempt's":       {action: v1alpha1.ActionUpgrade, migrated: 2, says: "migrated data"},
		"the deployed revision's is no bar":    {action: v1alpha1.ActionUpgrade, migrated: 1, want: 1},
		"Always overrules a migration":         {action: v1alpha1.ActionUpgrade, migrated: 3, policy: v1alpha1.RollbackAlways, want: 1},
		"Never stays":                          {action: v1alpha1.ActionUpgrade, policy: v1alpha1.RollbackNever, says: "Never"},
		"a failed rollback is not rolled back": {action: v1alpha1.ActionRollback, policy: v1alpha1.RollbackAlways},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			inst := instanceWith()
			inst.Spec.RollbackOnFailure = tt.policy
			for number := 1; number <= 3; number++ {
				inst.Status.History = append(inst.Status.History, v1alpha1.Revision{Number: number, Migrated: number == tt.migrated})
			}
			got, advice := recovery(inst, &v1alpha1.Operation{Action: tt.action, Revision: 3, Cause: &v1alpha1.Cause{}}, 1)
			if got != tt.want || !strings.Contains(advice, tt.says) {
				t.Errorf("recovery() = %d, %q; want %d and advice with %q", got, advice, tt.want, tt.says)
			}
		})
	}
}

func TestHasSucceeded(t *testing.T) {
	tests := map[string]struct {
		history record.History
		want    bool
	}{
		"failed installs":                     {historyOf(common.StatusFailed, common.StatusFailed), false},
		"a failed upgrade":                    {historyOf(common.StatusDeployed, common.StatusFailed), true},
		"an uninstall that kept its history":  {historyOf(common.StatusSuperseded, common.StatusUninstalled), false},
		"a failed install after an uninstall": {historyOf(common.StatusSuperseded, common.StatusUninstalled, common.StatusFailed), false},
	}
	for name, tt := range tests {
		if got := hasSucceeded(tt.history); got != tt.want {
			t.Errorf("%s: hasSucceeded() = %v, want %v", name, got, tt.want)
		}
	}
}

func TestSurplusSparesTheDeployedAndTheNewestRevision(t *testing.T) {
	history := historyOf(common.StatusSuperseded, common.StatusDeployed, common.StatusFailed, common.StatusFailed, common.StatusFailed)
	for limit, want := range map[int][]int{1: {1, 3, 4}, 3: {1, 3}, 5: nil, 0: nil} {
		var got []int
		for _, header := range surplus(history, limit) {
			got = append(got, header.Revision)
		}
		if !slices.Equal(got, want) {
			t.Errorf("limit %d deletes %v, want %v", limit, got, want)
		}
	}
}

func TestAMigrationOutlivesItsTrimmedRevision(t *testing.T) {
	known := []v1alpha1.Revision{
		{Number: 1, Result: v1alpha1.ResultSucceeded},
		{Number: 2, Result: v1alpha1.ResultFailed, Migrated: true},
		{Number: 3, Result: v1alpha1.ResultFailed},
	}
	want := []v1alpha1.Revision{known[0], {Number: 3, Result: v1alpha1.ResultFailed, Migrated: true}}
	if diff := cmp.Diff(want, trimHistory(known, record.History{{Revision: 1}, {Revision: 3}})); diff != "" {
		t.Error(diff)
	}
}

func TestDivergence(t *testing.T) {
	inst := instanceWith(v1alpha1.Revision{Number: 2, Operation: "ours", Action: v1alpha1.ActionUpgrade})
	tests := map[string]struct {
		history record.History
		want    string
	}{
		"as davit left it":                  {record.History{{Revision: 2, Stamp: "ours"}}, ""},
		"Helm copied the stamp":             {record.History{{Revision: 2, Stamp: "ours"}, {Revision: 3, Stamp: "ours"}}, v1alpha1.ReasonForeignRevision},
		"installed anew up to that number":  {record.History{{Revision: 1}, {Revision: 2}}, v1alpha1.ReasonForeignRevision},
		"uninstalled":                       {nil, v1alpha1.ReasonReleaseMissing},
		"uninstalled with its history kept": {record.History{{Revision: 2, Stamp: "ours", Status: common.StatusUninstalled}}, v1alpha1.ReasonReleaseMissing},
	}
	for name, tt := range tests {
		got := ""
		if cause := divergence(inst, tt.history); cause != nil {
			got = cause.Reason
		}
		if got != tt.want {
			t.Errorf("%s: reason %q, want %q", name, got, tt.want)
		}
	}
}

func TestFluxRelease(t *testing.T) {
	type fields = map[string]any
	tests := map[string]struct {
		spec, status fields
		want         string
		active       bool
	}{
		"by default its own name":        {want: "flux/web", active: true},
		"a target namespace is a prefix": {spec: fields{"targetNamespace": "shop"}, want: "flux/shop-web", active: true},
		"explicit names":                 {spec: fields{"targetNamespace": "shop", "releaseName": "site", "storageNamespace": "shop"}, want: "shop/site", active: true},
		"a name that Flux shortened":     {status: fields{"history": []any{fields{"name": "web-1a2b"}}}, want: "flux/web-1a2b", active: true},
		"suspended":                      {spec: fields{"suspend": true}, want: "flux/web"},
		"on another cluster":             {spec: fields{"kubeConfig": fields{}}, want: "flux/web"},
	}
	for name, tt := range tests {
		hr := &unstructured.Unstructured{Object: fields{"metadata": fields{"namespace": "flux", "name": "web"}, "spec": tt.spec, "status": tt.status}}
		if got, active := fluxRelease(hr); got.String() != tt.want || active != tt.active {
			t.Errorf("%s: got %s, %v; want %s, %v", name, got, active, tt.want, tt.active)
		}
	}
}

func TestOnlyUnreachedHooksOfTheEventAreSkipped(t *testing.T) {
	ref := func(event, name string) v1alpha1.HookRef {
		return v1alpha1.HookRef{Event: event, ObjectRef: v1alpha1.ObjectRef{Kind: "Job", Name: name}}
	}
	hooks := []v1alpha1.HookRef{ref("pre-delete", "a"), ref("pre-delete", "b"), ref("post-delete", "c")}
	got := unreached(hooks, []v1alpha1.HookRun{{HookRef: hooks[0]}}, releasev1.HookPreDelete)
	if len(got) != 1 || got[0].HookRef != hooks[1] || got[0].State != v1alpha1.HookSkipped {
		t.Errorf("unreached() = %v, want only b, skipped", got)
	}
}
