//go:build long

package e2e

import (
	"slices"
	"testing"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness/crash"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func TestCrashInARotation(t *testing.T) {
	for _, mode := range []string{upgrademgr.ModeEager, upgrademgr.ModeLazy} {
		for _, how := range crash.Modes {
			t.Run(mode+"/"+string(how), func(t *testing.T) {
				t.Parallel()
				want := []string{"CreateTags", nodetest.Standby, nodetest.Terminate, "events", "nodes", "pods/eviction", "rollingupgrades", "rollingupgrades/status"}
				if mode == upgrademgr.ModeLazy {
					want = slices.Delete(want, 1, 2)
				}
				expectSame(t, "the kinds of writes that were cut", crashRotation(t, mode, how, 1), want)
			})
		}
	}
}
