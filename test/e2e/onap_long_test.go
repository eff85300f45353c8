//go:build long

package e2e

import "testing"

func init() {
	longONAPCases = map[string]func(*testing.T, *plugin){
		"archives F27":                           onapArchives,
		"custom resources F12 F22 F34":           onapCustomResources,
		"a failed install":                       onapFailedInstall,
		"hooks that fail or are not awaited F18": onapHookFailures,
		"upgrades F8 F10 F12":                    onapUpgrades,
		"an upgrade to another namespace":        onapOtherNamespace,
		"one operation at a time F29":            onapTurns,
		"a move that fails":                      onapFailedMove,
		"what is deleted while in use F28":       onapDeletedInputs,
		"subscriptions F3":                       onapSubscriptions,
		"healthchecks F23 F26":                   onapHealthchecks,
		"configs on the own chart F5 F6 F15 F17": onapOwnChartConfigs,
		"configs and upgrades F11":               onapForgottenConfigs,
		"no wait for another instance F7":        onapIndependence,
	}
}
