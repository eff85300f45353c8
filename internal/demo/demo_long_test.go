//go:build long

package demo_test

import (
	"testing"
)

func TestExitEndsTheDemo(t *testing.T) {
	t.Parallel()
	demo := start(t, "--exit")
	demo.expect(`the second was never touched`)
	demo.expectExit(0)
}
