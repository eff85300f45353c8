//go:build long

package e2e

import (
	"testing"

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
