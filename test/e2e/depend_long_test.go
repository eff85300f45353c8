//go:build long

package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestDependsOnAConfigOrdersDeletion(t *testing.T) {
	s := parallelScene(t)
	s.deploy(tunable...)
	s.configure("x", "{a: x}")
	s.configure("y", "{b: z}")
	user := s.neighbour("user")
	user.settings.DependsOn = []v1alpha1.Dependency{{Kind: "Config", Name: "x"}, {Kind: "Config", Name: "y"}}
	user.deploy(showValues)

	s.Kubectl("delete", "configs.davit.io", "x", "--wait=false")
	s.configSays("x", v1alpha1.ReasonStillNeeded, "still needed by Instance user")
	s.hasValue("settings", "xz")
	user.change(func(to *spec) { to.DependsOn = to.DependsOn[1:] })
	s.configGoes("x")
	s.hasValue("settings", "-z")

	s.Delete(s.name)
	s.isHeld(v1alpha1.ReasonStillNeeded, "still needed by Instance user")
	user.uninstall()
	s.WaitGone(s.name)
}

func TestDependsOnARolloutOrdersDeletion(t *testing.T) {
	f := newFleet(t, nil)
	user := f.neighbour("user")
	user.settings.DependsOn = []v1alpha1.Dependency{{Kind: "Rollout", Name: f.name}, {Kind: "Cluster", Name: f.edges[0].Name}}
	user.offer(showValues)
	user.isHeld(v1alpha1.ReasonDependencyNotReady, "Rollout app, which does not exist")
	f.create("show: 1", func(to *rolloutSpec) { to.DeletionPolicy = v1alpha1.DeletionDelete })
	user.reachesRevision(1)

	f.awaitLease()
	terminal{f.Env, t}.fails("rollout", "delete", f.name).shows("still needed by Instance user")
	f.Kubectl("delete", "rollout", f.name, "--wait=false")
	f.says("being deleted", "still needed by Instance user")
	f.show("1")
	user.uninstall()
	f.WaitGone(f.instanceOn(1))
	f.show("")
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
