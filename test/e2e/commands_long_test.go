//go:build long

package e2e

import (
	"testing"
)

func TestMoveCommandFailsAndMovesBack(t *testing.T) {
	u := newTerminal(t)
	edge := u.AddEdge(1, nil)
	edge.Kubectl("create", "quota", "none", "--hard", "pods=0")
	u.ok("install", "web", commandChart)
	u.fails("move", "web", "--cluster", edge.Name, "--ready-timeout", "2s").shows("Error:", "Deployment", "untouched", "davit move web --hub")
	u.ok("status", "web").shows("Failed", "Moving from:", "web on the hub, revision 1", "is untouched")
	u.wantGreeting(u.Env, "hello")

	u.ok("move", "web", "--hub", "--ready-timeout", "5m").shows("Moved", "the hub").lacks("Installing")
	u.wantGreeting(u.Env, "hello")
	u.wantGreeting(edge.Env, "")
}

func TestCommandsWhenAClusterIsGone(t *testing.T) {
	u := newTerminal(t)
	edge, proxy := u.AddEdgeBehindProxy(1, nil)
	for _, name := range []string{"web", "doomed", "stuck"} {
		u.ok("install", name, commandChart, "--cluster", edge.Name, "--ready=false")
	}
	proxy.Close()
	u.awaitCluster(edge.Name, false)

	u.ok("status", "web").shows("Warning: the objects on "+edge.Name+" cannot be read", "Revision:")
	u.ok("history", "web").shows("Warning:", "deployed")
	u.fails("diff", "web").shows(edge.Name)
	u.fails("upgrade", "web", "--reuse-values", "--set", "greeting=hi", "--apply-timeout", "1s").shows("left to the operator", "… Waiting", edge.Name, "Error: stopped watching")

	u.fails("move", "web", "--hub").shows("Installing", "Error:", edge.Name, "davit move web --abandon-former")
	u.wantGreeting(u.Env, "hi")
	u.ok("move", "web", "--abandon-former").shows("Abandoned " + u.Namespace + "/web on " + edge.Name)
	u.WaitReady("web")

	u.fails("uninstall", "stuck").shows("after 10s", edge.Name, "davit uninstall stuck --abandon")
	for _, name := range []string{"stuck", "doomed"} {
		u.ok("uninstall", name, "--abandon").shows("Abandoned", "stay on the cluster", "ConfigMap")
	}
	u.ok("list", "--cluster", edge.Name).shows("No Instances found")
}
