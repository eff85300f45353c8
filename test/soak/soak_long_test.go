//go:build long

package soak_test

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/test/soak"
)

func TestABrokenJournalIsCaught(t *testing.T) {
	_, violation := soak.Run(t, soak.Options{Seed: *seed, BreakJournal: true})
	if violation == nil || !strings.Contains(violation.Error(), "has started once too often") {
		t.Fatalf("the soak says %v, and should have seen a hook start twice", violation)
	}
	t.Log("caught:", violation)
}
