package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness"
)

var anHour = &metav1.Duration{Duration: time.Hour}

func TestRolloutOfABadVersionStopsAtTheFirstCluster(t *testing.T) {
	f := newFleet(t, nil, nil, nil)
	u, chart := terminal{f.Env, t}, siteChart.Write(t)
	f.awaitLease()
	u.ok("rollout", "apply", "app", chart, "--selector", harness.TestLabel+"="+f.Namespace, "--waves", "1,50%,100%", "--set", "show=good,web=one").
		shows("version 1 is on 3 of 3 clusters")
	untouched := func() (marks []string) {
		for n := 2; n <= 3; n++ {
			marks = append(marks, f.on(n).field("ConfigMap/settings", ".metadata.resourceVersion"), f.on(n).field("Deployment/web", ".metadata.generation"),
				strings.Join(f.on(n).History("app"), ","), fmt.Sprint(f.Instance(f.instanceOn(n)).Generation))
		}
		return marks
	}
	before := untouched()

	u.fails("rollout", "apply", "app", "--set", "show=bad,web=broken", "--ready-timeout", "5s").
		shows("Error: ", "version 2, wave 1 of 3: halted", f.edges[0].Name, "Deployment", "it is back on version 1", "davit rollout undo app")
	f.says("Halted: ", "1 of 3 clusters failed", f.edges[0].Name, "not ready within 5s", "it is back on version 1")
	f.show(`"good"`, `"good"`, `"good"`)
	f.on(1).hasHistory("1 superseded", "2 failed", "3 deployed")
	f.on(1).hasField("Deployment/web", ".spec.template.spec.containers[0].image", "one")
	f.WaitReady(f.instanceOn(1))
	f.equal("the other clusters", untouched(), before)
	u.ok("rollout", "status", "app").shows("Halted", f.edges[0].Name, "Failed", f.edges[1].Name, "Waiting", "good", "wanted", "values, settings")

	u.ok("rollout", "undo", "app").shows("version 1 is on 3 of 3 clusters")
	f.equal("the other clusters after the undo", untouched(), before)
	// The next change starts from what is in force, and not from what was undone.
	u.ok("rollout", "apply", "app", "--reuse-values", "--set", "show=mended").shows("version 3 is on 3 of 3 clusters")
	f.show(`"mended"`, `"mended"`, `"mended"`)
}

func TestRolloutCommands(t *testing.T) {
	f := newFleet(t, map[string]string{"site": "007"}, map[string]string{"site": "true"})
	u, chart, own := terminal{f.Env, t}, siteChart.Write(t), harness.TestLabel+"="+f.Namespace
	one, two := f.edges[0].Name, f.edges[1].Name
	f.awaitLease()
	for want, flags := range map[string][]string{
		"choose its clusters with --selector": nil,
		"use --all-clusters":                  {"--selector", ""},
		"no Cluster matches":                  {"--selector", own + "x"},
		"a percentage from 1% to 100%":        {"--selector", own, "--waves", "0"},
		"the wave 10% follows 50%":            {"--selector", own, "--waves", "50%,10%"},
		"the value show has a placeholder":    {"--selector", own, "--set", "show=${cluster.nmae}"},
		"there is no Profile absent":          {"--selector", own, "--profile", "absent"},
	} {
		u.fails(append([]string{"rollout", "apply", "app", chart}, flags...)...).shows(want)
	}
	apply := []string{"rollout", "apply", "app", chart, "--selector", own, "--waves", "1", "--set", "show.site=${cluster.labels.site},show.size=1"}
	f.clusterSays(one, v1alpha1.ReasonSucceeded)
	f.clusterSays(two, v1alpha1.ReasonSucceeded)
	u.ok(append(apply, "--dry-run")...).shows("would change 2 of 2", "1 ", one, "install", "2 ", two, "On "+one, `"site":"007"`, "On "+two, `"site":"true"`)
	u.ok("rollout", "list").shows("No Rollouts found")
	u.ok(apply...).shows("version 1 is on 2 of 2")
	u.ok(append(apply, "--dry-run")...).shows("Version 1", "would change 0 of 2")

	// An override wins over values from the command line, and the two may be mixed.
	u.ok("rollout", "pause", "app")
	f.alter(func(to *rolloutSpec) {
		to.Overrides = []v1alpha1.RolloutOverride{{Selector: metav1.LabelSelector{MatchLabels: map[string]string{"site": "true"}}, Values: f.Values("show: {size: 9}")}}
	})
	f.says("Paused: version 2")
	u.ok(append(apply, "--dry-run")...).shows("Version 2", "would change 1 of 2", "paused", two, "upgrade, 1 object", one, "none", `+  value: '{"site":"true","size":9}'`)
	f.show(`{"site":"007","size":1}`, `{"site":"true","size":1}`)
	u.ok("rollout", "resume", "app").shows("version 2 is on 2 of 2")
	f.show(`{"site":"007","size":1}`, `{"site":"true","size":9}`)
	f.on(1).hasHistory("1 deployed")
	u.ok("rollout", "list").shows("app", "2", "2/2", "Ready")

	u.fails("rollout", "undo", "app", "7").shows("has no version 7: it keeps 1, 2")
	u.ok("rollout", "undo", "app", "--dry-run").shows("Version 1", "would change 1 of 2", two, "rollback")
	u.ok("rollout", "undo", "app").shows("version 1 is on 2 of 2")
	f.show(`{"site":"007","size":1}`, `{"site":"true","size":1}`)

	u.ok("rollout", "delete", "app").shows("keep plain Helm releases")
	u.ok("list").shows("No Instances found")
	f.show(`{"site":"007","size":1}`, `{"site":"true","size":1}`)
	u.fails(apply...).shows("halted", "adopt")
	u.ok(append(apply, "--adopt")...).shows("is on 2 of 2")
	u.ok("rollout", "delete", "app", "--uninstall").shows("uninstalled its releases")
	f.show("", "")
}

func TestRolloutPutsBackAClusterThatSickensInTheSoak(t *testing.T) {
	f := newFleet(t, nil, nil)
	f.create("{show: 1, web: one}", func(to *rolloutSpec) { to.Waves = wavesOf("1") })
	f.completes(1, 2, 2)
	f.alter(func(to *rolloutSpec) {
		to.Soak, to.Template.Values = anHour, f.Values("{show: 2, web: two, claim: true}")
	})
	f.says("Soaking: version 2")
	f.sicken(1)
	f.says("halted", "revision 2 is deployed, but Deployment", "it is back on version 1")
	f.show("1", "1")
	f.on(1).hasHistory("1 superseded", "2 superseded", "3 deployed")
	// Nobody asked for this rollback.
	f.on(1).hasField("PersistentVolumeClaim/data", ".metadata.deletionTimestamp", "")

	f.alter(func(to *rolloutSpec) { to.Soak, to.Retry = nil, "again" })
	f.completes(2, 2, 2)
	f.show("2", "2")
}

func TestRolloutOfATenantSeesOnlyGrantedClusters(t *testing.T) {
	f := newFleet(t, nil, nil)
	f.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "deployer"}})
	f.create("show: 1", func(to *rolloutSpec) { to.Template.ServiceAccountName = "deployer" })
	f.says("NoClusters: no Cluster that has a grant")
	f.edges[1].Kubectl("create", "rolebinding", "deployer", "--clusterrole=admin", "--serviceaccount="+f.Namespace+":deployer")
	f.edges[1].ChangeCluster(func(c *v1alpha1.Cluster) { c.Spec.Grants = []v1alpha1.Grant{{Namespaces: []string{f.Namespace}}} })
	f.completes(1, 1, 1)
	f.show("", "1")
	f.equal("the Instance's account", f.Instance(f.instanceOn(2)).Spec.ServiceAccountName, "deployer")

	// Having nothing to do, it writes nothing.
	f.proxy.Reset()
	f.Eventually("the Lease to be renewed", func() bool { return f.renewals() >= 1 })
	f.proxy.Reset()
	f.Eventually("the Lease to be renewed", func() bool { return f.renewals() >= 2 })
	f.equal("the writes of an idle Rollout", slices.DeleteFunc(f.proxy.Requests(), func(r cut.Request) bool { return !r.IsWrite() || r.Resource == "clusters" }), []cut.Request{})
}
