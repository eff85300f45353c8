// Package compat opens what earlier versions of davit have stored, and lets today's operator finish it. See docs/compatibility.md.
//
// Each fixture needs a sandbox to itself, as it brings its own names and Nodes. Renders and reconciles are counted
// for the whole process, so nothing here runs in parallel.
package compat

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

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
