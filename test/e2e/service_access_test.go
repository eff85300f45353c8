package e2e

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

func TestServiceCredentialsAreLookedUpInOrder(t *testing.T) {
	t.Parallel()
	s := servicetest.WithManager(t, harness.New(t), market.ManagerOptions{})
	management, release := s.Neighbour(), s.Neighbour()
	s.Services.ManagementNamespace, s.Services.ReleaseNamespace = management.Namespace, release.Namespace
	s.NeverRetry()
	s.StartOperator()
	expectAccount := func(name, spec string) {
		t.Helper()
		expectSame(t, "the subaccount", s.Provision(name, spec).Settles().Status.SubaccountID, name)
	}
	early := s.Provision("early", "")
	early.Await("Succeeded=False/Failed", "no credentials")
	release.Store(access.SecretName, s.Manager.Access("release"))
	expectSame(t, "the subaccount", early.Settles().Status.SubaccountID, "release")
	management.Store(s.Namespace+"-"+access.SecretName, s.Manager.Access("central"))
	expectAccount("central", "")
	s.Store(access.SecretName, s.Manager.Access("own"))
	expectAccount("own", "")
	management.Store("chosen", s.Manager.Access("named"))
	expectAccount("named", "btpAccessCredentialsSecret: chosen")

	s.Provision("typo", "btpAccessCredentialsSecret: absent").Await("no Secret " + management.Namespace + "/absent")
	s.Store(access.SecretName, map[string][]byte{"clientid": []byte("a")})
	s.Provision("broken", "").Await("has no key sm_url")
	s.ExpectOnServer(4, 0)
}

func TestServiceF17DeletionUsesTheCredentialsThatMadeIt(t *testing.T) {
	t.Parallel()
	s := servicetest.WithManager(t, harness.New(t), market.ManagerOptions{})
	central := s.Neighbour()
	s.Services.ReleaseNamespace, s.Services.ManagementNamespace = central.Namespace, central.Namespace
	central.Store(access.SecretName, s.Manager.Access("everyone"))
	central.Store("team", s.Manager.Access("team"))
	db, app := settledDB(s, "btpAccessCredentialsSecret: team"), s.Bind("app", "")
	app.Settles()
	db.Delete().Await("waiting for its bindings")
	db.Edit("metadata: {finalizers: null}").Goes()

	central.Remove(central.Secret("team"))
	app.Delete().Await("DeleteFailed", "may still exist", central.Namespace+"/team")
	s.ExpectOnServer(1, 1)
	central.Store("team", s.Manager.Access("team"))
	app.Goes()
	s.ExpectOnServer(1, 0)
}

func TestServiceF19QueriesAndPages(t *testing.T) {
	t.Parallel()
	s := servicetest.WithManager(t, harness.New(t), market.ManagerOptions{PageSize: 1})
	s.Store(access.SecretName, s.Manager.Access(servicetest.Account))
	s.StartOperator()
	for object, name := range map[string]string{"a": "o'brien", "b": "x' and name ne 'y", "c": "a+b&c=d %41", "d": `back\slash`} {
		made := madeFor(s, object)
		made.Name = name
		id := s.Manager.Seed(servicetest.Account, made, "")
		expectSame(t, "the instance adopted as "+name, s.Provision(object, "externalName: |-\n "+name).Settles().Status.InstanceID, id)
	}
	var ids []string
	for range 4 {
		ids = append(ids, s.Manager.Seed(servicetest.Account, madeFor(s, "paged"), ""))
	}
	s.Provision("paged", "").Await(ids...)
	s.Fail(market.List, -1, market.Fault{Status: http.StatusOK, Body: `{"items": [], "token": "same"}`})
	s.Provision("endless", "").Await("CreateFailed", "without end")
	s.ExpectWrites("")
}

func TestServiceF20OneTokenOneCatalogOnePause(t *testing.T) {
	s := parallelManager(t)
	db, _ := settledBinding(s, "")
	catalog := len(s.Calls(market.Catalog))
	s.Server.SetDelay(servicetest.Moment)
	s.Provision("second", "").Settles()
	expectSame(t, "the calls for tokens and catalogs", []int{len(s.Calls(market.Token)), len(s.Calls(market.Catalog))}, []int{1, catalog})
	calls := len(s.Server.Calls())
	db.Revisit()
	expectSame(t, "the calls of a pass with nothing to do", len(s.Server.Calls()), calls)
	s.Manager.RevokeTokens()
	s.Provision("third", "").Settles()
	expectSame(t, "the tokens", len(s.Calls(market.Token)), 2)

	s.Fail(market.List, -1, market.Fault{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3600"}}})
	s.Provision("fourth", "").Await("rate limit")
	calls = len(s.Server.Calls())
	s.Provision("fifth", "").Await("rate limit")
	s.Bind("other", "").Await("rate limit")
	expectSame(t, "the calls during the pause", len(s.Server.Calls()), calls)
}

func TestServiceF24Restrictions(t *testing.T) {
	for name, restricted := range map[string]bool{"open": false, "restricted": true} {
		t.Run(name, func(t *testing.T) {
			s := parallelManager(t)
			guest, management := s.Neighbour(), s.Neighbour()
			s.Services.ManagementNamespace, s.Services.RestrictBindings, s.Services.RestrictCredentials = management.Namespace, restricted, restricted
			management.Store("finance", s.Manager.Access("finance"))
			db := settledDB(s, "")
			app, own := guest.Bind("app", "serviceInstanceNamespace: "+s.Namespace), guest.Provision("own", "btpAccessCredentialsSecret: finance")
			if restricted {
				app.Await("Blocked", services.AllowedNamespacesAnnotation)
				own.Await("Failed", services.AllowedNamespacesAnnotation)
				s.ExpectWrites("provision 201")
				db.Annotate(services.AllowedNamespacesAnnotation, "other, "+guest.Namespace)
				management.Kubectl("annotate", "secret", "finance", services.AllowedNamespacesAnnotation+"=*")
			}
			expectDelivered(t, guest, "app")
			own.Settles()
			db.Delete().Await("waiting for its bindings", guest.Namespace+"/app")
		})
	}
}

func TestServiceF25AuthoritiesAndCertificates(t *testing.T) {
	t.Parallel()
	s := servicetest.WithManager(t, harness.New(t), market.ManagerOptions{TLS: true})
	s.Store(access.SecretName, s.Manager.Access("by-secret"))
	db, untrusting := s.Provision("db", ""), s.StartOperator()
	db.Await("no token", "unknown authority")
	untrusting.Stop()
	s.Services.CABundle = string(s.Manager.CA())
	s.StartOperator()
	db.Settles()

	data := s.Manager.AccessByCertificate("by-certificate")
	s.Store(access.SecretName, data)
	expectSame(t, "the subaccount", s.Provision("whole", "").Settles().Status.SubaccountID, "by-certificate")
	pair := map[string][]byte{"tls.crt": data["tls.crt"], "tls.key": data["tls.key"]}
	data["tls.crt"], data["tls.key"] = nil, nil
	s.Store(access.SecretName, data)
	split := s.Provision("split", "")
	split.Await("no tls.crt")
	s.Store(access.SecretName+"-tls", pair)
	split.Settles()
}

func TestServiceUserInfoIsTheRequesters(t *testing.T) {
	servicetest.OnBoth(t, func(t *testing.T, s *servicetest.Scene) {
		db := settledDB(s, "userInfo: {username: "+s.Requester()+"}")
		header, identity := s.Calls(market.Provision)[0].Header, `{"username":"`+s.Requester()+`"}`
		if s.Broker == nil {
			expectSame(t, "the identity", header.Get("X-Originating-Identity"), identity)
		} else {
			expectSame(t, "the identity", header.Get("X-Broker-API-Originating-Identity"), "kubernetes "+base64.StdEncoding.EncodeToString([]byte(identity)))
		}
		for _, forged := range []string{"username: someone", "groups: [board]", "uid: other", "extra: {scope: [all]}"} {
			expectRefusal(t, db.TryEdit("spec: {userInfo: {"+forged+"}}"), "name yourself")
		}
	})
}

func TestServiceBrokerObject(t *testing.T) {
	s := parallelBroker(t)
	s.NeverRetry()
	broker := &v1alpha1.ServiceBroker{}
	says := func(part string) {
		t.Helper()
		s.Eventually("the broker to say "+part, func() bool {
			return strings.Contains(s.Kubectl("get", "servicebroker", s.BrokerName, "-o", "jsonpath={.status.conditions}"), part)
		})
	}
	right := s.Secret(servicetest.BrokerSecret).Data
	s.Store(servicetest.BrokerSecret, map[string][]byte{"username": right["username"], "password": []byte("wrong")})
	s.Patch(s.BrokerName, broker, func() { broker.Spec.Namespaces = []string{"other"} })
	s.StartOperator()
	says("401")
	s.Store(servicetest.BrokerSecret, right)
	says("plans in its catalog: 5")
	s.Get(s.BrokerName, broker)
	offerings := sets.New[string]()
	for _, plan := range broker.Status.Plans {
		offerings.Insert(plan.Offering)
	}
	expectSame(t, "the offerings", sets.List(offerings), []string{"postgres", "queue"})

	db := s.Provision("db", "shared: true")
	db.Await("may not use ServiceBroker")
	s.Patch(s.BrokerName, broker, func() { broker.Spec.Namespaces = []string{s.Namespace} })
	db.Await("Succeeded=True", "Shared=False/ShareNotSupported")
	expectRefusal(t, db.TryEdit("spec: {broker: null}"), "spec.broker cannot change")

	s.Remove(broker)
	says("ServiceInstance " + s.Namespace + "/db")
	s.Provision("late", "").Await("is being deleted")
	db.Delete().Goes()
	s.Eventually("the broker to go", func() bool { return !s.Exists(s.BrokerName, broker) })
	s.ExpectWrites("provision 201, deprovision 200")
}
