package telemetry

import (
	"errors"
	"slices"
	"testing"

	"github.com/go-logr/logr/funcr"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestNewOutcomes(t *testing.T) {
	tests := map[string]struct{ before, after, want []int }{
		"nothing has ended":                {before: []int{1, 2}, after: []int{1, 2}},
		"the first":                        {after: []int{1}, want: []int{1}},
		"two, as the oldest is dropped":    {before: []int{1, 2}, after: []int{2, 3, 4}, want: []int{3, 4}},
		"one that is equal to the last":    {before: []int{1}, after: []int{1, 1}, want: []int{1}},
		"more than are kept, in one write": {before: []int{1}, after: []int{2, 3}, want: []int{2, 3}},
	}
	outcomes := func(revisions []int) (all []v1alpha1.Outcome) {
		for _, revision := range revisions {
			all = append(all, v1alpha1.Outcome{Revision: revision})
		}
		return all
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := newOutcomes(outcomes(tt.before), outcomes(tt.after)); !slices.Equal(got, outcomes(tt.want)) {
				t.Errorf("newOutcomes() = %v, want the revisions %v", got, tt.want)
			}
		})
	}
}

func TestALineHasTheOperationThatRunsWhenItIsWritten(t *testing.T) {
	var (
		lines   []string
		running string
	)
	log := WithOperation(funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{}), func() string { return running }).WithValues("name", "web")
	log.Info("idle")
	running = "b"
	log.Info("ended", OperationKey, "a")
	log.Error(errors.New("down"), "held up")
	want := []string{
		`"level"=0 "msg"="idle" "name"="web"`, `"level"=0 "msg"="ended" "name"="web" "operation"="a"`, `"msg"="held up" "error"="down" "name"="web" "operation"="b"`,
	}
	if !slices.Equal(lines, want) {
		t.Errorf("the lines are %q, want %q", lines, want)
	}
}

func TestAStartIsAnEventOnceTheOperationIsPastItsIntent(t *testing.T) {
	tests := map[string]struct {
		phases []v1alpha1.Phase
		want   []string
	}{
		"one that ends at once":       {[]v1alpha1.Phase{v1alpha1.PhasePreparing}, []string{""}},
		"one that waits":              {[]v1alpha1.Phase{v1alpha1.PhasePreparing, v1alpha1.PhasePreHooks, v1alpha1.PhasePreHooks, v1alpha1.PhaseWaiting}, []string{"", "InstallStarted", ""}},
		"one that begins with a hook": {[]v1alpha1.Phase{v1alpha1.PhasePreHooks, v1alpha1.PhaseDeleting}, []string{"InstallStarted", ""}},
	}
	for name, tt := range tests {
		var (
			before  *v1alpha1.Operation
			reasons []string
		)
		for _, phase := range tt.phases {
			op := &v1alpha1.Operation{ID: "a", Action: v1alpha1.ActionInstall, Phase: phase}
			for _, n := range progressNews(before, op) {
				reasons = append(reasons, n.reason)
			}
			before = op
		}
		if !slices.Equal(reasons, tt.want) {
			t.Errorf("%s: the events are %q, want %q", name, reasons, tt.want)
		}
	}
}
