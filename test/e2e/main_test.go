// Package e2e tests the operator as a whole, on a real control plane. docs/testing.md describes the suites.
package e2e

import (
	"os"
	"testing"

	"github.com/davit-io/davit/internal/render"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestMain(m *testing.M) {
	render.ServeIfWorker()
	os.Exit(harness.Main(m))
}
