package e2e

import (
	"testing"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func dependingOn(names ...string) []v1alpha1.Dependency {
	dependencies := make([]v1alpha1.Dependency, len(names))
	for i, name := range names {
		dependencies[i].Name = name
	}
	return dependencies
}

func TestDependsOnOrdersInstallsAndUninstalls(t *testing.T) {
	s := parallelScene(t)
	db := s.neighbour("db")
	s.elsewhere().Submit("db", spec{Adopt: true})
	s.settings.DependsOn = append(dependingOn("db"), v1alpha1.Dependency{Kind: "Profile", Name: "site"})
	s.offer(configMap("app", "1"), pod("drain", on("pre-delete"), held))
	s.isHeld(v1alpha1.ReasonDependencyNotReady, "waiting for Instance db, which does not exist")
	db.offer(configMap("db", "1"), pod("prepare", on("post-install"), held))
	s.isHeld(v1alpha1.ReasonDependencyNotReady, "waiting for Instance db, which is not ready")
	s.finishHook("prepare", 1)
	s.isHeld(v1alpha1.ReasonDependencyNotReady, "waiting for Profile site, which does not exist")
	s.hasHistory()
	s.createProfile(v1alpha1.ProfileSpec{})
	s.reachesRevision(1)

	s.Delete("db")
	db.isHeld(v1alpha1.ReasonStillNeeded, "still needed by Instance app")
	s.Delete("app")
	db.isHeld(v1alpha1.ReasonWaiting, "waiting for the uninstall of Instance app")
	s.pods.WaitStart("drain", 1)
	s.has("ConfigMap/db")
	s.finishHook("drain", 1)
	s.WaitGone("db")
	s.lacks("ConfigMap/db", "ConfigMap/app")
}
