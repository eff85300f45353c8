//go:build long

package e2e

import "testing"

func TestCrashAtEveryWrite(t *testing.T) {
	recording := shopLife("").Record(t, 3)
	checkShopOutcomes(t, recording.Outcomes)
	recording.Replay(t, recording.Every())
}
