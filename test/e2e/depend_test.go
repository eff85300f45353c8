package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func TestDependsOnReportsACycleWhichBlocksNoUninstall(t *testing.T) {
	s := parallelScene(t)
	a, b, c := s.neighbour("a"), s.neighbour("b"), s.neighbour("c")
	a.settings.DependsOn, b.settings.DependsOn, c.settings.DependsOn = dependingOn("b"), dependingOn("c"), dependingOn("a")
	a.offer(showValues)
	b.offer(showValues)
	a.isHeld(v1alpha1.ReasonDependencyNotReady, "Instance b, which is not ready (DependencyNotReady)")
	c.offer(showValues)
	a.isHeld(v1alpha1.ReasonDependencyCycle, "Instance a → Instance b → Instance c → Instance a")
	b.isHeld(v1alpha1.ReasonDependencyCycle, "Instance b → Instance c → Instance a → Instance b")

	c.change(func(to *spec) { to.DependsOn = []v1alpha1.Dependency{{Kind: "Secret", Name: "a"}} })
	c.isHeld(v1alpha1.ReasonDependencyInvalid, "can name only Bundle, Cluster, Config, ConfigTemplate, Instance, Profile, Rollout")
	s.Create(&v1alpha1.Config{ObjectMeta: metav1.ObjectMeta{Name: "tuning"}, Spec: v1alpha1.ConfigSpec{Instance: "b"}})
	c.change(func(to *spec) { to.DependsOn = []v1alpha1.Dependency{{Kind: "Config", Name: "tuning"}} })
	b.isHeld(v1alpha1.ReasonDependencyCycle, "Instance b → Instance c → Config tuning → Instance b")
	c.change(func(to *spec) { to.DependsOn = nil })
	a.reachesRevision(1)

	c.change(func(to *spec) { to.DependsOn = dependingOn("a") })
	c.isHeld(v1alpha1.ReasonDependencyCycle, "Instance c → Instance a")
	for _, name := range []string{"a", "b", "c"} {
		s.Delete(name)
	}
	for _, name := range []string{"a", "b", "c"} {
		s.WaitGone(name)
		s.lacks("ConfigMap/" + name)
	}
}

func TestASharedSecretReachesADependencyFirst(t *testing.T) {
	s := parallelScene(t)
	db := s.neighbour("db")
	s.createSecret("login", map[string]string{"password": "1"})
	from := []v1alpha1.ValuesSource{{Kind: "Secret", Name: "login"}}
	db.settings.ValuesFrom, s.settings.ValuesFrom, s.settings.DependsOn = from, from, dependingOn("db")
	db.offer(showValues, pod("rotate", on("post-upgrade"), held))
	s.deploy(showValues)

	s.edit("Secret/login", "stringData: {password: '2'}")
	s.pods.WaitStart("rotate", 1)
	s.hasHistory("1 deployed")
	s.isHeld(v1alpha1.ReasonDependencyNotReady, "Instance db")
	s.finishHook("rotate", 1)
	s.reachesRevision(2)
	s.hasValue("app", `{"password":"2"}`)
}
