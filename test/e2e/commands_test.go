package e2e

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/test/e2e/harness"
)

const commandChart = "../../internal/cli/testdata/app"

// A terminal runs the davit binary on a hub with an operator.
type terminal struct {
	*harness.Env
	t *testing.T
}

func newTerminal(t *testing.T) terminal {
	t.Helper()
	t.Parallel()
	e := harness.New(t)
	e.StartOperator()
	return terminal{e, t}
}

// A screen is what a command printed: its progress, then its result.
type screen struct {
	t    *testing.T
	text string
}

func (u terminal) exits(code int, args ...string) screen {
	u.t.Helper()
	got := u.Try("davit", args...)
	if got.Code != code {
		u.t.Fatalf("davit %s exited %d, want %d\n%s%s", strings.Join(args, " "), got.Code, code, got.Stderr, got.Stdout)
	}
	return screen{u.t, got.Stderr + got.Stdout}
}

func (u terminal) ok(args ...string) screen {
	u.t.Helper()
	return u.exits(0, args...)
}

func (u terminal) fails(args ...string) screen {
	u.t.Helper()
	return u.exits(1, args...)
}

// shows checks that the screen has each part, in this order.
func (s screen) shows(parts ...string) screen {
	s.t.Helper()
	rest := s.text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			s.t.Errorf("%q is missing, or out of order, in:\n%s", part, s.text)
			break
		}
	}
	return s
}

func (s screen) lacks(parts ...string) {
	s.t.Helper()
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(s.text, part) }); i >= 0 {
		s.t.Errorf("%q is in:\n%s", parts[i], s.text)
	}
}

// wantGreeting checks the release web in a namespace. An empty greeting means that it is not there.
func (u terminal) wantGreeting(at *harness.Env, want string) {
	u.t.Helper()
	var config corev1.ConfigMap
	if at.Exists("web", &config); config.Data["greeting"] != want {
		u.t.Errorf("the greeting is %q, want %q", config.Data["greeting"], want)
	}
}

func (u terminal) awaitCluster(name string, ready bool) {
	u.t.Helper()
	u.Eventually("the health of "+name, func() bool {
		var cluster v1alpha1.Cluster
		u.Get(name, &cluster)
		c := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionReady)
		return c != nil && (c.Status == "True") == ready
	})
}

func TestCommandsOnAnotherCluster(t *testing.T) {
	u := newTerminal(t)
	edge := u.AddEdge(1, nil)
	web := u.Namespace + "/web on " + edge.Name
	u.ok("__complete", "install", "web", "--cluster", u.Namespace).shows(edge.Name + "\n")
	u.ok("diff", "web", commandChart, "--cluster", edge.Name).shows("Would install "+web, "3 to create")
	u.ok("install", "web", commandChart, "--cluster", edge.Name, "--set", "pod.log=serving first-password").shows("Installing "+web, "Installed "+web, "Say hello")
	u.ok("install", "near", commandChart, "--hub", "--ready=false")
	u.wantGreeting(edge.Env, "hello")
	u.wantGreeting(u.Env, "")

	u.ok("list").shows("CLUSTER", "near", "(hub)", "web", edge.Name)
	u.ok("list", "--cluster", edge.Name).shows("web").lacks("near")
	u.ok("list", "--hub").shows("near").lacks("web")
	u.ok("status", "web", "--cluster", edge.Name).shows(web, "Deployment web", "Pod web-").lacks("Warning")
	u.ok("logs", "web").shows("/main] serving ").lacks("first-password")
	u.fails("upgrade", "web", "--hub").shows("is on "+edge.Name+", not on the hub", "davit move web --hub")
	u.fails("upgrade", "web", "--set", "selector=other").shows("immutable").lacks("Upgrading")
	u.ok("upgrade", "web", "--set", "greeting=hi", "--ready=false")
	u.wantGreeting(edge.Env, "hi")
	u.ok("rollback", "web").shows("Rolled back " + web + " to revision 1")
	u.ok("history", "web").shows("4.2").lacks("Warning")

	u.ok("disown", "--all", "--cluster", edge.Name).shows("Disowned " + u.Namespace + "/web").lacks("near")
	u.ok("__complete", "adopt", "-n", u.Namespace, "--cluster", edge.Name, "").shows("web\n")
	u.fails("adopt", "web").shows("no Helm release web", "on the hub")
	u.ok("adopt", "web", "--cluster", edge.Name).shows("Adopted " + web + " at revision 3")
	u.fails("move", "web", "--hub").shows("davit upgrade web CHART")
	u.ok("uninstall", "web", "--cluster", edge.Name)
	u.wantGreeting(edge.Env, "")
}
