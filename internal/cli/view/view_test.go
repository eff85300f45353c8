package view

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
)

var (
	deployment = v1alpha1.ObjectRef{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "web"}
	job        = v1alpha1.HookRef{Event: "pre-upgrade", ObjectRef: v1alpha1.ObjectRef{Group: "batch", Kind: "Job", Namespace: "shop", Name: "migrate"}}
)

func upgrade(phase v1alpha1.Phase, change func(*v1alpha1.Operation)) *v1alpha1.Operation {
	op := &v1alpha1.Operation{ID: "new", Action: v1alpha1.ActionUpgrade, Revision: 2, Chart: "web-1.0.0", Phase: phase}
	if change != nil {
		change(op)
	}
	return op
}

func hookIs(state v1alpha1.HookState) func(*v1alpha1.Operation) {
	return func(op *v1alpha1.Operation) {
		op.Hooks = []v1alpha1.HookRun{{HookRef: job, State: state, Logs: []string{"quiet"}}}
	}
}

func waitsFor(message string) func(*v1alpha1.Operation) {
	return func(op *v1alpha1.Operation) {
		op.Waiting = []v1alpha1.WaitingObject{{ObjectRef: deployment, Message: message}}
	}
}

func endsWith(cause v1alpha1.Cause) func(*v1alpha1.Operation) {
	return func(op *v1alpha1.Operation) { op.Cause = &cause }
}

func TestProgressTellsEachStepOnce(t *testing.T) {
	const title = "Upgrading shop/web to revision 2 (web-1.0.0)"
	waiting := v1alpha1.InstanceStatus{Operation: upgrade(v1alpha1.PhaseWaiting, waitsFor("0/2"))}
	tests := map[string]struct {
		states []v1alpha1.InstanceStatus
		want   []string
	}{
		"a hook from start to end": {
			[]v1alpha1.InstanceStatus{
				{Operation: upgrade(v1alpha1.PhasePreHooks, hookIs(v1alpha1.HookPending))},
				{Operation: upgrade(v1alpha1.PhasePreHooks, hookIs(v1alpha1.HookRunning))},
				{Operation: upgrade(v1alpha1.PhaseApplying, hookIs(v1alpha1.HookSucceeded))},
				{LastOperation: upgrade(v1alpha1.PhaseFinishing, hookIs(v1alpha1.HookSucceeded))},
			},
			[]string{title, "  … pre-upgrade hook Job shop/migrate", "  ✓ pre-upgrade hook Job shop/migrate succeeded", "  … Applying objects", "  ✓ Objects applied"},
		},
		"an object that becomes ready": {
			[]v1alpha1.InstanceStatus{waiting, waiting, {Operation: upgrade(v1alpha1.PhaseWaiting, waitsFor("1/2"))}, {LastOperation: upgrade(v1alpha1.PhaseFinishing, nil)}},
			[]string{title, "  ✓ Objects applied", "  … Waiting for Deployment shop/web: 0/2", "  … Waiting for Deployment shop/web: 1/2", "  ✓ Deployment shop/web is ready"},
		},
		"an object that never does": {
			[]v1alpha1.InstanceStatus{waiting, {LastOperation: upgrade(v1alpha1.PhaseFinishing, endsWith(v1alpha1.Cause{
				Reason: v1alpha1.ReasonNotReady, Objects: []v1alpha1.Diagnosis{{ObjectRef: deployment, Message: "0/2"}},
			}))}},
			[]string{title, "  ✓ Objects applied", "  … Waiting for Deployment shop/web: 0/2", "  ✗ Deployment shop/web is not ready: 0/2"},
		},
		"a wait that is superseded is no success": {
			[]v1alpha1.InstanceStatus{waiting, {LastOperation: upgrade(v1alpha1.PhaseFinishing, endsWith(v1alpha1.Cause{Reason: v1alpha1.ReasonSuperseded}))}},
			[]string{title, "  ✓ Objects applied", "  … Waiting for Deployment shop/web: 0/2", "  ! Superseded by a newer spec"},
		},
		"logs that the chart asks for": {
			[]v1alpha1.InstanceStatus{{Operation: upgrade(v1alpha1.PhasePreHooks, func(op *v1alpha1.Operation) {
				op.Hooks = []v1alpha1.HookRun{{HookRef: job, State: v1alpha1.HookFailed, Message: "exit code 1", ShowLogs: true, Logs: []string{"\x1b[2Jlocked"}}}
			})}},
			[]string{title, "  ✗ pre-upgrade hook Job shop/migrate failed: exit code 1", "      | locked"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			progress := NewProgress(&out, "Checking")
			earlier := v1alpha1.InstanceStatus{LastOperation: &v1alpha1.Operation{ID: "old", Action: v1alpha1.ActionInstall}}
			for _, status := range append([]v1alpha1.InstanceStatus{earlier}, tt.states...) {
				progress.Observe(&v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web"}, Status: status})
			}
			progress.Close()
			if diff := cmp.Diff(strings.Join(tt.want, "\n")+"\n", out.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAFrameFitsTheScreen(t *testing.T) {
	var open []step
	for i := range 5 {
		open = append(open, step{state: underWay, text: fmt.Sprintf("Waiting for\nobject %d, which is slow", i)})
	}
	got := ansi.Strip(strings.Join(frame(open, 61*time.Second, 27, 5), "\n"))
	if want := "  ⠋ Waiting for object 0,…\n  ⠋ Waiting for object 1,…\n    and 3 more, 1m1s"; got != want {
		t.Errorf("the frame is\n%s\nwant\n%s", got, want)
	}
}

func TestErrorShowsTheEvidence(t *testing.T) {
	var out strings.Builder
	Error(&out, fmt.Errorf("%w", &client.FailedError{Key: client.Key{Namespace: "shop", Name: "web"}, Failure: v1alpha1.Failure{
		Action: v1alpha1.ActionUpgrade, Revision: 2, Advice: "Try again.",
		Cause: v1alpha1.Cause{Message: "not ready after 5m", Objects: []v1alpha1.Diagnosis{{
			ObjectRef: deployment, Message: "0/2", Pod: "web-1", Container: "app", Reason: "CrashLoopBackOff",
			Events: []string{"BackOff"}, Logs: []string{"\x1b]0;title\ano database\r"},
		}}},
	}}))
	want := `Error: the upgrade of shop/web (revision 2) failed: not ready after 5m

  Deployment shop/web: 0/2
    Pod web-1, container app: CrashLoopBackOff
    Events:
      BackOff
    Last log lines:
      | no database

Try again.
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestColourFollowsTheEnvironment(t *testing.T) {
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	for force, want := range map[string]string{"": "Warning: slow\n", "1": "\x1b[33mWarning:\x1b[m slow\n"} {
		t.Setenv("CLICOLOR_FORCE", force)
		var out strings.Builder
		if Warn(&out, "slow"); out.String() != want {
			t.Errorf("with CLICOLOR_FORCE=%s it wrote %q, want %q", force, &out, want)
		}
	}
}
