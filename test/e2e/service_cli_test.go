package e2e

import (
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/internal/client/backing"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// serviceCLISecret is in every password, parameter and credential that no command may print.
const serviceCLISecret = "tell-nobody"

// A serviceCLI runs davit in a Scene's namespace, and fails the test if it prints a secret.
type serviceCLI struct {
	*servicetest.Scene
	t     *testing.T
	stdin string
}

func serviceCLIFor(t *testing.T, s *servicetest.Scene) serviceCLI {
	t.Helper()
	s.Server.SetCredentials(`{"password": "` + serviceCLISecret + `-bound"}`)
	s.StoreParameters("admin", `{"adminPassword": "`+serviceCLISecret+`-admin"}`)
	return serviceCLI{Scene: s, t: t}
}

func (c serviceCLI) fed(stdin string) serviceCLI {
	c.stdin = stdin
	return c
}

// run takes a line that is split at spaces, in which @ stands for the flag that chooses the Scene's server.
func (c serviceCLI) run(code int, line string) harness.Result {
	c.t.Helper()
	var server string
	if c.BrokerName != "" {
		server = "--broker " + c.BrokerName
	}
	binary := harness.Binary(c.t)
	ctx, cancel := context.WithTimeout(c.t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, binary, slices.Concat([]string{"-n", c.Namespace}, strings.Fields(strings.Replace(line, " @", " "+server, 1)))...)
	var stdout, stderr strings.Builder
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = []string{"HOME=" + c.t.TempDir(), "KUBECONFIG=" + c.Kubeconfig()}, strings.NewReader(c.stdin), &stdout, &stderr
	err := cmd.Run()
	all := stdout.String() + stderr.String()
	if cmd.ProcessState.ExitCode() != code {
		c.t.Fatalf("davit %s: %v, want exit code %d\n%s", line, err, code, all)
	}
	if strings.Contains(all, serviceCLISecret) {
		c.t.Fatalf("davit %s has printed a secret:\n%s", line, all)
	}
	return harness.Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}
}

// says runs a command that must succeed, with these parts in its result.
func (c serviceCLI) says(line string, parts ...string) {
	c.t.Helper()
	expectParts(c.t, c.run(0, line).Stdout, parts...)
}

// fails runs a command that must fail, with these parts in its message.
func (c serviceCLI) fails(line string, parts ...string) {
	c.t.Helper()
	expectParts(c.t, c.run(1, line).Stderr, parts...)
}

func serviceCLIJSON[T any](c serviceCLI, line string) (result T) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(c.run(0, line+" -o json").Stdout), &result); err != nil {
		c.t.Fatal(err)
	}
	return result
}

func TestServiceCommands(t *testing.T) {
	servicetest.OnBoth(t, func(t *testing.T, s *servicetest.Scene) {
		c := serviceCLIFor(t, s)
		s.Server.SetDelay(servicetest.Moment)
		s.StartOperator()
		if s.Broker != nil {
			c.says("broker add "+s.BrokerName+" "+s.Broker.URL, "postgres small, large")
		}
		c.says("service marketplace postgres @", "postgres large, from", "storageGB integer minimum 1, maximum 1000", "role string enum reader|writer")

		const create = "service create db postgres small @ --set storageGB=5 --parameters-from admin:json"
		plan := serviceCLIJSON[backing.Preview](c, create+" --plan")
		expectParts(t, string(plan.Request.Body), `"adminPassword": "***"`, `"storageGB": 5`)
		expectSame(t, "the verdict", plan.Schema, backing.SchemaFits)
		c.fails(create+" --set storageGB=0", "storageGB: must be at least 1")
		expectSame(t, "whether a plan or a refusal leaves an object", s.ServiceInstance("db").Exists(), false)
		s.ExpectWrites("")

		c.says(create, "db is ready: postgres small")
		c.says(create, "db is ready")
		sent := strings.Replace(string(plan.Request.Body), "***", serviceCLISecret+"-admin", 1)
		var planned, received map[string]any
		if json.Unmarshal([]byte(sent), &planned) != nil || json.Unmarshal(s.Calls(market.Provision)[0].Body, &received) != nil {
			t.Fatal("a request is no JSON object")
		}
		expectSame(t, "the request against the plan", received, planned)

		c.says("service bind app db --set role=reader", "in the Secret app")
		expectSame(t, "the password", string(s.Secret("app").Data["password"]), serviceCLISecret+"-bound")
		c.says("service list", "db "+s.Namespace+" postgres small", "app "+s.Namespace+" db app Ready")

		c.fails("service delete db", "has bindings: "+s.Namespace+"/app", "--with-bindings")
		c.says("service delete db --with-bindings --plan", "DELETE", s.ServiceBinding("app").ID(), s.ServiceInstance("db").ID())
		s.ExpectOnServer(1, 1)
		c.says("service delete db --with-bindings", "Deleted ServiceBinding", "Deleted ServiceInstance")
		s.ExpectWrites("provision 202, bind 202, unbind 202, deprovision 202")
		expectSame(t, "whether the Secret is left", s.Exists("app", &corev1.Secret{}), false)
	})
}
