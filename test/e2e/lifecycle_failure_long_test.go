//go:build long

package e2e

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

func TestFailedUpgradeThatGrewAClaimIsRolledBack(t *testing.T) {
	harness.NeedsSandbox(t, "a volume that is bound with no pod, and can grow")
	s := parallelScene(t)
	s.deploy(claim("data"), configMap("settings", "1"))
	s.offer(strings.Replace(claim("data"), "1Gi", "2Gi", 1), configMap("settings", "2"), pod("smoke", on("post-upgrade"), failing, held))
	s.pods.WaitStart("smoke", 1)
	s.Eventually("the claim to grow", func() bool { return s.field("PersistentVolumeClaim/data", ".status.capacity.storage") == "2Gi" })
	s.finishHook("smoke", 1)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "smoke").Advice, "rolled back to revision 1")
	s.hasValue("settings", "1")
	s.hasField("PersistentVolumeClaim/data", ".spec.resources.requests.storage", "2Gi")
}

func TestFailedUpgradeIsStillRolledBackIfAMissingRevisionIsPinnedMeanwhile(t *testing.T) {
	s := parallelScene(t)
	s.deploy(configMap("settings", "1"), pod("undo", on("pre-rollback"), held))
	s.offer(configMap("settings", "2"), failsAfterApply)
	s.pods.WaitStart("undo", 1)
	s.change(func(to *spec) { to.RollbackTo, to.SkipHooks = 7, true })
	s.finishHook("undo", 1)
	s.fails(v1alpha1.ReasonRevisionMissing, "revision 7")
	s.hasValue("settings", "1")
	history := s.History(s.name)
	s.nudge()
	s.hasHistory(history...)
}

func TestFailedUpgradeThatAddedAStoredVersionIsRolledBack(t *testing.T) {
	s := parallelScene(t)
	s.deploy(s.widgetCRD("v1", "size"), s.widget("v1", "w", "size: small"), configMap("settings", "1"))
	s.offer(s.widgetCRD("v2 v1", "size"), s.widget("v2", "w", "size: large"), configMap("settings", "2"), failsAfterApply)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "smoke").Advice, "rolled back to revision 1")
	s.hasValue("settings", "1")
	s.hasField("Widget/w", ".spec.size", "small")
}

func TestFailedUpgradeDoesNotHideAnImmutableFieldFromTheNextCheck(t *testing.T) {
	s := parallelScene(t)
	s.settings.RollbackOnFailure = v1alpha1.RollbackNever
	s.deploy(configMap("settings", "1"))
	s.offer(configMap("settings", "2")+"immutable: true\n", failsAfterApply)
	s.fails(v1alpha1.ReasonHookFailed)
	s.offer(configMap("settings", "1"), pod("migrate", on("pre-upgrade")))
	s.fails(v1alpha1.ReasonImmutableField)
	s.hasStarted("smoke")
	s.hasHistory("1 deployed", "2 failed")
}

func TestFailedUpgradeFollowsTheRollbackPolicy(t *testing.T) {
	cases := map[string]struct {
		policy        v1alpha1.RollbackPolicy
		extra         string
		value, advice string
	}{
		"by default it stays after a pre-upgrade Job": {"", job("migrate", on("pre-upgrade")), "2", "may have migrated data. To roll back, run `davit rollback app 1"},
		"Always rolls back even then":                 {v1alpha1.RollbackAlways, pod("migrate", on("pre-upgrade")), "1", "rolled back to revision 1"},
		"Never stays with no hook at all":             {v1alpha1.RollbackNever, "", "2", "is Never. To roll back, run `davit rollback app 1"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := parallelScene(t)
			s.settings.RollbackOnFailure = c.policy
			s.deploy(configMap("settings", "1"))
			s.offer(configMap("settings", "2"), c.extra, failsAfterApply)
			s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed).Advice, c.advice)
			s.hasValue("settings", c.value)

			s.rollBack(1)
			s.hasValue("settings", "1")
		})
	}
}

func TestFailedRollbackAfterAFailedUpgradeEndsThere(t *testing.T) {
	s := parallelScene(t)
	s.deploy(pod("undo", on("pre-rollback"), failing))
	s.offer(failsAfterApply)
	s.mentions("the advice", s.fails(v1alpha1.ReasonHookFailed, "smoke").Advice, "failed too", "undo")
	s.nudge()
	s.hasHistory("1 deployed", "2 failed", "3 failed")
	s.hasStarted("smoke", "undo")
}
