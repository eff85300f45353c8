package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

const (
	fromSettings  = "parametersFrom: [{secretKeyRef: {name: settings, key: json}}]"
	watchSettings = fromSettings + "\nwatchParametersFromChanges: true"
	rotatable     = "credentialsRotationPolicy: {enabled: true}"
)

func parallelManager(t *testing.T) *servicetest.Scene {
	t.Helper()
	t.Parallel()
	return servicetest.OnManager(t)
}

func parallelBroker(t *testing.T) *servicetest.Scene {
	t.Helper()
	t.Parallel()
	return servicetest.OnBroker(t)
}

// settledDB starts an operator, and waits for the instance db.
func settledDB(s *servicetest.Scene, spec string) servicetest.Instance {
	db := s.Provision("db", spec)
	s.StartOperator()
	db.Settles()
	return db
}

// settledBinding is settledDB with the binding app.
func settledBinding(s *servicetest.Scene, spec string) (servicetest.Instance, servicetest.Binding) {
	app := s.Bind("app", spec)
	db := settledDB(s, "")
	app.Settles()
	return db, app
}

// refusal is an error as both kinds of server word it.
func refusal(status int, description string) market.Fault {
	body, _ := json.Marshal(map[string]string{"description": description}) // strings always encode
	return market.Fault{Status: status, Body: string(body)}
}

// madeFor is what an operator has left in Service Manager for an object of a Scene.
func madeFor(s *servicetest.Scene, name string) market.Resource {
	return market.Resource{
		Name: name, PlanID: s.Manager.PlanID("postgres", "small"), Ready: true,
		Labels:  map[string][]string{"_k8sname": {name}, "_namespace": {s.Namespace}, "_clusterid": {servicetest.ClusterID}},
		Context: map[string]string{"clusterid": servicetest.ClusterID, "namespace": s.Namespace},
	}
}

func remoteParameters(s *servicetest.Scene) string { return string(s.Server.Instances()[0].Parameters) }

// passwordOf is the one that the server has for a binding.
func passwordOf(t *testing.T, s *servicetest.Scene, id string) string {
	t.Helper()
	all := s.Server.Bindings()
	i := slices.IndexFunc(all, func(r market.Resource) bool { return r.ID == id })
	var credentials struct{ Password string }
	if i < 0 || json.Unmarshal(all[i].Credentials, &credentials) != nil || credentials.Password == "" {
		t.Fatalf("the server has no password for the binding %q", id)
	}
	return credentials.Password
}

// expectDelivered checks that a binding's Secret has the server's password for it.
func expectDelivered(t *testing.T, s *servicetest.Scene, name string) {
	t.Helper()
	b := s.ServiceBinding(name).Settles()
	expectSame(t, "the password in "+b.SecretName(), string(s.Secret(b.SecretName()).Data["password"]), passwordOf(t, s, b.Status.BindingID))
}

func expectRefusal(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want a refusal that says %q", err, part)
	}
}
