//go:build long

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/crash"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// liveAsAService provisions, binds, updates, rotates and deletes, and counts what the server has after each.
func liveAsAService(t *testing.T, s *servicetest.Scene) {
	db, app := s.Provision("db", ""), s.Bind("app", "credentialsRotationPolicy: {enabled: true, rotatedBindingTTL: 0s}")
	expectOneOfEach := func() {
		t.Helper()
		expectDelivered(t, s, "app")
		s.Eventually("retired bindings to go", func() bool { return len(s.Retired()) == 0 })
		s.ExpectOnServer(1, 1)
	}
	expectOneOfEach()
	first := app.ID()

	db.Edit("spec: {parameters: {storageGB: 2}}").Settles()
	expectSame(t, "the parameters", remoteParameters(s), `{"storageGB":2}`)

	app.Annotate(services.ForceRotateAnnotation, "true").Until("to rotate", func(b *services.ServiceBinding) bool {
		return b.Status.BindingID != first && services.Settled(b) && b.Status.Journal.Rotation == nil
	})
	expectOneOfEach()
	expectSame(t, "the requests for a rotation that are left", len(app.Get().Annotations), 0)

	db.Delete()
	app.Delete().Goes()
	db.Goes()
	s.ExpectOnServer(0, 0)
	s.ExpectNothingKept()
	expectSame(t, "the Secret is there", s.Exists("app", &corev1.Secret{}), false)
}

// expectNothingTwice is for Service Manager, where a repeated request is a second change. One call may have been lost on its way.
func expectNothingTwice(t *testing.T, s *servicetest.Scene, mode cut.Mode) {
	t.Helper()
	for action, want := range map[market.Action]int{market.Provision: 1, market.Update: 1, market.Bind: 2} {
		calls := s.Calls(action)
		answered := len(slices.DeleteFunc(slices.Clone(calls), func(call market.Call) bool { return call.Faulted }))
		if answered > want || mode == crash.Survive && len(calls) != want {
			t.Errorf("%d calls of %s, of which %d were answered; want %d", len(calls), action, answered, want)
		}
	}
}

func TestCrashServices(t *testing.T) {
	t.Parallel()
	servers := map[string]func(testing.TB) *servicetest.Scene{
		"manager": servicetest.OnManager,
		"broker": func(t testing.TB) *servicetest.Scene {
			return servicetest.WithBroker(t, harness.New(t), market.BrokerOptions{OneTimeCredentials: true})
		},
	}
	for server, open := range servers {
		for _, delay := range []time.Duration{0, servicetest.Moment} {
			for _, mode := range []cut.Mode{cut.LoseRequest, cut.LoseReply, crash.Survive} {
				t.Run(fmt.Sprint(server, "/", delay, "/", mode), func(t *testing.T) {
					t.Parallel()
					crashEverywhere(t, open, delay, mode)
				})
			}
		}
	}
}

// crashEverywhere lives once undisturbed, and then once for each write and call of that life.
func crashEverywhere(t *testing.T, open func(testing.TB) *servicetest.Scene, delay time.Duration, mode cut.Mode) {
	recording := crash.Script(func(t *testing.T) (*crash.Stage, func()) {
		s := open(t)
		s.Server.SetDelay(delay)
		return s.CrashStage(), func() {
			if liveAsAService(t, s); s.Manager != nil {
				expectNothingTwice(t, s, mode)
			}
		}
	}).Record(t)
	recording.Replay(t, recording.Every(mode), 1)
}
