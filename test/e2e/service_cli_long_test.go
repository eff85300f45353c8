//go:build long

package e2e

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client/backing"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// serviceCLIOnBoth runs a test on each kind of server, with an operator that retries only when it is asked to.
func serviceCLIOnBoth(t *testing.T, test func(*testing.T, serviceCLI)) {
	t.Helper()
	servicetest.OnBoth(t, func(t *testing.T, s *servicetest.Scene) {
		c := serviceCLIFor(t, s)
		s.NeverRetry()
		s.StartOperator()
		if s.Broker != nil {
			c.says("broker add " + s.BrokerName + " " + s.Broker.URL)
		}
		test(t, c)
	})
}

func TestServiceCommandsEndAtAFailure(t *testing.T) {
	serviceCLIOnBoth(t, func(t *testing.T, c serviceCLI) {
		const create = "service create db postgres small @ --parameters-from admin:json"
		c.Server.SetDelay(servicetest.Moment)
		c.Server.FailOperations(market.Provision, 2, "no room for "+serviceCLISecret+"-admin")
		c.fails(create, "has failed", "no room for ***", "davit service delete instance/db")
		c.ServiceInstance("db").Until("to lose its remains", func(inst *services.ServiceInstance) bool { return !inst.Status.Journal.Discard })
		c.says("service list", "Failed", "no room")
		c.fails("service bind app db", "db has failed", "no room")
		c.fails(create, "no room")
		expectSame(t, "the tries", len(c.Calls(market.Provision)), 2)
		// One that was never made takes other settings without --update.
		c.says("service create db postgres large @", "postgres large")
		c.ExpectOnServer(1, 0)

		c.Fail(market.Bind, 1, market.Fault{Status: http.StatusBadRequest, Body: `{"description": "too many users"}`})
		c.fails("service bind app db", "too many users")
		c.says("service bind app db", "is ready")
		c.says("service delete app")

		c.Server.FailOperations(market.Deprovision, 2, "a backup is running")
		c.fails("service delete db", "a backup is running", "--keep")
		c.fails("service delete db", "a backup is running")
		c.fails(create, "is being deleted")
		c.says("service delete db --keep", "Its server keeps")
		c.ExpectOnServer(1, 0)
	})
}

func TestServiceCommandsKeepAndAdopt(t *testing.T) {
	serviceCLIOnBoth(t, func(t *testing.T, c serviceCLI) {
		id := serviceCLIJSON[backing.Summary](c, "service create db postgres small @").ID
		c.says("service bind db db")
		writes := c.Writes()
		c.fails("service delete db --keep", "instance/db or binding/db")
		c.fails("service delete instance/db --keep", "has bindings")
		c.says("service delete db --keep --with-bindings --plan", "would keep "+id)
		c.says("service delete db --keep --with-bindings", "keeps "+id)
		c.Secret("db")
		c.fails("service delete db", "does not exist")
		c.says("service delete db --ignore-not-found", "There is no service db")

		c.says("service create db postgres small @ --plan", "would adopt "+id)
		expectSame(t, "the id", serviceCLIJSON[backing.Summary](c, "service create db postgres small @").ID, id)
		c.says("service bind db db --plan", "would adopt")
		c.says("service bind db db")
		c.ExpectWrites(writes)

		c.ServiceInstance("db").Annotate(services.PreventDeletionAnnotation, "true")
		c.fails("service delete db --with-bindings", "protects")
		c.ServiceInstance("db").Annotate(services.PreventDeletionAnnotation, "false")
		c.ExpectWrites(writes)
		c.says("service delete db --with-bindings")
		c.ExpectOnServer(0, 0)
	})
}

func TestServiceCommandsUpdate(t *testing.T) {
	serviceCLIOnBoth(t, func(t *testing.T, c serviceCLI) {
		c.fed("quotas: [9007199254740993]").fails("service create db postgres small @ -f -", "too large to keep its digits")
		c.fed("\ufeffstorageGB: 5\r\n").says("service create db postgres small @ -f - --set quota=9007199254740993 --parameters-from admin:json")
		expectParts(t, string(c.Server.Instances()[0].Parameters), `"quota":9007199254740993`)
		c.fed(`{"storageGB": 5.0}`).says("service create db postgres small -f - --set quota=9007199254740993 --plan", "would be sent nothing")
		c.fails("service create db postgres large", "--update")
		c.fails("service create db queue standard --update", "cannot change")
		c.says("service create db postgres large --update --plan", "PATCH", "postgres-large-id", `"adminPassword": "***"`)
		c.says("service create db postgres large --update --set storageGB=6", "postgres large")
		expectParts(t, string(c.Server.Instances()[0].Parameters), serviceCLISecret, `"storageGB":6`)

		c.says("service bind app db --secret-name credentials --secret-key all", "the Secret credentials")
		c.fails("service bind app db --secret-key other --update", "spec.secretKey cannot change")
		c.says("service bind app db --rotate-every 720h --update")
		expectSame(t, "the rotation", *c.ServiceBinding("app").Get().Spec.CredentialsRotationPolicy,
			services.RotationPolicy{Enabled: true, RotationFrequency: "720h0m0s", RotatedBindingTTL: "48h"})
		c.fed("stringData: {url: '{{ .credentials.password'}").fails("service bind shaped db --secret-template -", "emplate")
		c.fed("stringData: {url: 'db://{{ .credentials.password }}'}").says("service bind shaped db --secret-template - --update")
		expectSame(t, "the shaped key", string(c.Secret("shaped").Data["url"]), "db://"+serviceCLISecret+"-bound")
		c.ExpectOnServer(1, 2)
	})
}

func TestServiceCommandsWait(t *testing.T) {
	serviceCLIOnBoth(t, func(t *testing.T, c serviceCLI) {
		c.Server.SetDelay(servicetest.Never)
		c.Server.SetProgress("copying the data")
		c.says("service create db postgres small @ --wait=false", "Submitted")
		c.ServiceInstance("db").Await("copying the data")
		c.fails("service create db postgres small @ --timeout 3s", "Provisioning: copying the data", "--timeout of 3s", "goes on")
		c.says("service bind app db --plan --set role=reader", "fit the plan's schema")
		c.says("service bind app db --wait=false", "Submitted")
		c.ServiceBinding("app").Await("Blocked")
		// This is longer than a hold that does not end by itself is borne.
		c.fails("service bind app db --timeout 7s", "is not ready", "--timeout of 7s")
		c.Server.SetDelay(0)
		c.says("service bind app db", "is ready")
		c.says("service delete db --with-bindings --wait=false", "Submitted the deletion")
		c.ServiceInstance("db").Goes()
		c.ExpectOnServer(0, 0)
		expectSame(t, "the provisions", len(c.Calls(market.Provision)), 1)
	})
}

func TestServiceCommandsRefuseBadInput(t *testing.T) {
	serviceCLIOnBoth(t, func(t *testing.T, c serviceCLI) {
		c.says("service create audit queue audit @")
		c.StoreParameters("broken", "adminPassword: "+serviceCLISecret)
		c.StoreParameters("wrong", `{"storageGB": "`+serviceCLISecret+`"}`)
		const create = "service create db postgres small @ "
		for line, want := range map[string]string{
			"service create db mysql small @":                             `no offering "mysql"`,
			"service create db postgres tiny @":                           `no plan "tiny"`,
			"service create DB postgres small @":                          "no valid name",
			"service create db postgres small --broker nowhere":           "ServiceBroker nowhere does not exist",
			"service create db postgres small --broker=":                  "names no ServiceBroker",
			create + "--timeout -1s":                                      "cannot be negative",
			create + "-f absent.yaml":                                     "cannot read",
			create + "--parameters-from admin":                            "SECRET:KEY",
			create + "--parameters-from absent:json":                      "does not exist",
			create + "--parameters-from admin:other":                      "does not have",
			create + "--parameters-from broken:json":                      "not valid JSON",
			create + "--parameters-from wrong:json":                       "do not fit",
			create + "--parameters-from wrong:json --plan":                "do not fit",
			create + "--parameters-from admin:json --set adminPassword=x": "is in both",
			"service bind app db":                                         "does not exist",
			"service bind app audit":                                      "takes no bindings",
			"service bind admin audit":                                    "is not this binding's",
			"service bind app audit --rotated-ttl 1h":                     "needs --rotate-every",
			"service delete other/audit":                                  "neither NAME",
			"service marketplace mysql @":                                 "no offering",
			"service marketplace postgres tiny @":                         "no plan",
		} {
			c.fails(line, want)
		}
		expectSame(t, "the objects", len(serviceCLIJSON[[]backing.Summary](c, "service list")), 1)
		c.ExpectOnServer(1, 0)

		c.run(1, "service bind app "+c.Namespace+"/audit --plan -n "+c.Namespace+"-absent")
		if c.Broker != nil {
			c.says(create + "--plan -n " + c.Namespace + "-absent")
		}
		expectSame(t, "whether a plan makes its namespace", c.Exists(c.Namespace+"-absent", &corev1.Namespace{}), false)
	})
}

func TestServiceCommandsSpareWhatAReleaseNeeds(t *testing.T) {
	serviceCLIOnBoth(t, func(_ *testing.T, c serviceCLI) {
		c.says("service create db postgres small @")
		c.says("service bind app db")
		c.Submit("web", v1alpha1.InstanceSpec{
			Chart:     c.Chart(harness.Files{"templates/settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}"}),
			DependsOn: []v1alpha1.Dependency{{Kind: services.BindingKind, Name: "app"}},
		})
		c.WaitReady("web")
		c.fails("service delete db --with-bindings", "still needed by Instance web")
		c.says("uninstall web")
		c.says("service delete db --with-bindings")
		c.ExpectOnServer(0, 0)
	})
}

func TestServiceCommandsForBrokers(t *testing.T) {
	t.Parallel()
	c := serviceCLIFor(t, servicetest.OnBroker(t))
	c.StartOperator()
	name, right, wrong := c.Namespace+"-b", c.fed(c.Broker.Password+"\r\n"), c.fed(serviceCLISecret)
	add := "broker add " + name + " "
	login := " --username " + c.Broker.Username + " --password-stdin --secret-namespace " + c.Namespace

	c.fails(add+c.Broker.URL, "needs credentials")
	c.fails(add+c.Broker.URL+login, "is empty")
	c.fed("a\nb").fails(add+c.Broker.URL+login, "one line")
	right.fails(add+c.Broker.URL+" --password-stdin", "need each other")
	right.fails(add+c.Broker.URL+login+" --token-stdin", "exclude each other")
	right.fails(add+strings.Replace(c.Broker.URL, "//", "//u:"+serviceCLISecret+"@", 1)+login, "no user, password or query")
	expectSame(t, "whether a refusal leaves a broker", c.Exists(name, &v1alpha1.ServiceBroker{}), false)

	wrong.fails(add+c.Broker.URL+login, "is stored", "401")
	c.says("broker list", name+" Failed")
	right.says(add+c.Broker.URL+login, "queue standard, premium, audit")
	right.says(add+c.Broker.URL+login, "Updated")
	wrong.fails(add+c.Broker.URL+" --token-stdin", "keeps its earlier settings", "401")
	expectSame(t, "the password", string(c.Secret("davit.broker." + name).Data["password"]), c.Broker.Password)

	target, err := url.Parse(c.Broker.URL)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(target))
	t.Cleanup(front.Close)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	c.fails(add+front.URL, "not sent to another URL")
	right.fails(add+front.URL+login, "keeps its earlier settings", "certificate")
	c.says("broker list", name+" Ready "+c.Broker.URL)
	right.says(add+front.URL+login+" --ca-file "+authority, "postgres")

	offered := func() bool {
		return slices.ContainsFunc(serviceCLIJSON[[]backing.Offer](c, "service marketplace"), func(o backing.Offer) bool { return o.Broker == name })
	}
	c.says(add + front.URL + " --namespaces other")
	expectSame(t, "whether it is offered to a stranger", offered(), false)
	c.fails("service create db postgres small --broker "+name, "may not use")
	c.says(add + front.URL + " --namespaces *")
	expectSame(t, "whether it is offered to all", offered(), true)

	c.says("service create db postgres small --broker " + name)
	c.fails("broker remove "+name, "in use by ServiceInstance "+c.Namespace+"/db")
	c.says("service delete db")
	c.says("broker remove "+name, "Removed")
	expectSame(t, "whether its Secret is left", c.Exists("davit.broker."+name, &corev1.Secret{}), false)
	c.fails("broker remove "+name, "does not exist")
	c.says("broker remove " + name + " --ignore-not-found")
}
