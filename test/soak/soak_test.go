package soak_test

import (
	"flag"
	"os"
	"testing"

	"github.com/davit-io/davit/internal/render"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/soak"
)

var (
	seed   = flag.Uint64("soak.seed", 1, "the `seed` of the users' choices and of the faults")
	faults = flag.Int("soak.faults", 0, "the least `number` of faults; by default each kind comes once or twice")
)

func TestMain(m *testing.M) {
	render.ServeIfWorker()
	os.Exit(harness.Main(m))
}

func TestSoak(t *testing.T) {
	t.Log("seed", *seed)
	report, violation := soak.Run(t, soak.Options{Seed: *seed, Faults: *faults, AwaitCollector: *faults > 0})
	if violation != nil {
		t.Fatal(violation)
	}
	t.Log(report)
}
