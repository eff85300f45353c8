//go:build long

package e2e

import (
	"testing"

	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/onaptest"
)

// The hub is this test's own, since what is listed depends on when the Lease was taken.
func TestONAPAfterKill9_F1_F4(t *testing.T) {
	t.Parallel()
	p := startPlugin(t, harness.NewCluster(t).NewEnv(t))
	p.define(podHook("before", "pre-install,pre-delete", hangs), podHook("after", "post-install", passes), podHook("probe", "test", passes))
	p.addTemplates()
	pods, receiver := p.site.WatchPods(), onaptest.NewReceiver(t)
	restart := func(cutOff func() onaptest.Answer) {
		p.Stop()
		cutOff().Need(0)
		p.API = onaptest.Start(t, p.hub)
	}

	creation := p.Go(t.Context(), "POST", "/v1/instance", p.request("password", "s3cret-word"))
	pod := pods.WaitStart("before", 1)
	p.listed().Has("", "[]")
	restart(creation)
	instance := "/v1/instance/" + p.listed().Has("* request override-values password", `["s3cret-word"]`).At("0 id")
	p.Get(instance+"?full=true").Has("status", "PRE-INSTALL", "hook-progress", "1/1")
	p.site.Steer(pod, "run-for", "0s")
	p.untilState(instance, "DONE")
	p.until(instance+"/status", "ready", "true")
	p.expectHooks(pods, "before", "after")

	p.Do(201, "POST", instance+"/config", fields{"config-name": "c", "template-name": "side"})
	p.Do(200, "POST", instance+"/config/c/tagit", fields{"tag-name": "1"})
	p.Do(201, "POST", instance+"/status/subscription", fields{"name": "s", "callback-url": receiver.URL})
	reads := map[string]string{}
	for _, target := range []string{"/v1/instance", instance + "?full=true", instance + "/config/c/version", instance + "/status/subscription", p.D, p.D + "/profile", "/v1/connectivity-info/" + homeRegion} {
		reads[target] = p.Get(target).At("")
	}
	// A replica that does not lead answers alike, and takes changes too.
	second := onaptest.Start(t, p.hub, "--leader-elect=true")
	for target, want := range reads {
		second.Get(target).Has("", want)
	}
	second.Do(201, "PUT", instance+"/config/c", fields{"template-name": "side", "values": fields{"port": 23}})
	p.Get(instance+"/config/c").Has("config-version", "2")
	second.Stop()

	// What changes while no operator lives is told afterwards, and the hooks need nothing that the first process had.
	p.Stop()
	p.site.Kubectl("annotate", "configmap", "web", "changed=unseen")
	p.API = onaptest.Start(t, p.hub)
	receiver.Await(p.hub, 202, `"changed":"unseen"`)
	p.until(instance+"/healthcheck/"+p.Do(201, "POST", instance+"/healthcheck", nil).At("healthcheck-id"), "status", "Succeeded")

	deletion := p.Go(t.Context(), "DELETE", instance, nil)
	pod = pods.WaitStart("before", 2)
	restart(deletion)
	p.site.Steer(pod, "run-for", "0s")
	p.untilGone(instance)
	p.Do(202, "DELETE", instance, nil)
	p.Do(500, "DELETE", instance, nil, noDocument)
	p.expectHooks(pods, "before", "after", "probe", "before")
	p.expectAbsent("Deployment/web", "Service/ssh", "Pod/before", "Pod/probe")
}
