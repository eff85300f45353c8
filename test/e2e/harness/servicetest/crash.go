package servicetest

import (
	"strings"

	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness/crash"
)

// CrashStage cuts operators off from the hub and the server at once. It fails the test if the server ever has a second instance.
func (s *Scene) CrashStage() *crash.Stage {
	stage := crash.NewStage(s.t, s.Env)
	stage.Name = func(r cut.Request) crash.Write {
		// Only the first operator in a sandbox writes its settings.
		if r.Namespace != s.Namespace && !strings.HasPrefix(r.Name, "davit.binding.") {
			return crash.Write{}
		}
		write := crash.WriteOf(r)
		write.Name = "" // some differ between runs
		return write
	}
	// A branch would take the place of the credentials, which this server checks.
	s.Server.Intercept(func(call market.Call) *market.Fault {
		if instances := len(s.Server.Instances()); instances > 1 {
			s.t.Errorf("the server has %d instances", instances)
		}
		if arrives, answered := stage.Admit(string(call.Action)); !answered {
			return &market.Fault{Hangup: true, Acts: arrives}
		}
		return nil
	})
	return stage
}
