//go:build long

package e2e

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// An orphanRow is a failure in the specification's table of orphan mitigation.
type orphanRow struct {
	// fault is nil for an operation that is polled until it fails.
	fault     *market.Fault
	mitigated bool
}

func (row orphanRow) failOnce(s *servicetest.Scene, action market.Action) {
	if row.fault == nil {
		s.Server.SetDelay(servicetest.Moment)
		s.Server.FailOperations(action, 1, "it broke")
		return
	}
	fault := *row.fault
	// Only a create has been carried out, so that the other calls have something left to do.
	fault.Acts = fault.Status/100 != 4 && (action == market.Provision || action == market.Bind)
	s.Fail(action, 1, fault)
}

func expectOrphanRule[T services.Object](t *testing.T, s *servicetest.Scene, row orphanRow, create, remove market.Action, submit func() servicetest.Handle[T]) servicetest.Handle[T] {
	t.Helper()
	row.failOnce(s, create)
	object := submit()
	object.Await("CreateFailed")
	object.Until("to be rid of remains", func(o T) bool { return !o.Progress().Journal.Discard })
	id := object.Annotate(services.RetryAnnotation, "create").Settles().RemoteID()
	var deleted, want []string
	for _, call := range s.Calls(remove) {
		deleted = append(deleted, call.ID)
	}
	if first := s.Calls(create)[0].ID; row.mitigated {
		want = []string{first}
		expectSame(t, "the id was used again", *id == first, false)
	}
	expectSame(t, "the ids that were deleted", deleted, want)
	return object
}

// expectDeletedInTheEnd holds for every row: a deletion that is still wanted is sent until the broker confirms it.
func expectDeletedInTheEnd[T services.Object](s *servicetest.Scene, row orphanRow, remove market.Action, object servicetest.Handle[T]) {
	row.failOnce(s, remove)
	object.Delete().Await("DeleteFailed")
	object.Annotate(services.RetryAnnotation, "delete").Goes()
}

// The table's first row, of answers that are well formed, is in TestServiceLifeWithSlowOperations and TestServiceBrokerAnswers200.
func TestServiceOrphanMitigation(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]orphanRow{
		"200 malformed": {&market.Fault{Status: http.StatusOK, Body: "<html>"}, false},
		"201 malformed": {&market.Fault{Status: http.StatusCreated, Body: "[]"}, true},
		"202 malformed": {&market.Fault{Status: http.StatusAccepted, Body: `{"operation": 7}`}, true},
		"other 2xx":     {&market.Fault{Status: http.StatusPartialContent, Body: "{}"}, true},
		"408":           {&market.Fault{Status: http.StatusRequestTimeout, Body: "{}"}, false},
		"other 4xx":     {&market.Fault{Status: http.StatusNotFound, Body: "{}"}, false},
		"5xx":           {&market.Fault{Status: http.StatusBadGateway, Body: "{}"}, true},
		"timeout":       {&market.Fault{Stall: true}, true},
		"poll failed":   {nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			s := parallelBroker(t)
			if s.NeverRetry(); name == "timeout" {
				s.Services.Timeout = 4 * time.Second
			}
			s.StartOperator()
			db := expectOrphanRule(t, s, row, market.Provision, market.Deprovision, func() servicetest.Instance { return s.Provision("db", "") })
			deprovisions := len(s.Calls(market.Deprovision))
			app := expectOrphanRule(t, s, row, market.Bind, market.Unbind, func() servicetest.Binding { return s.Bind("app", "") })
			expectDelivered(t, s, "app")

			row.failOnce(s, market.Update)
			db.Edit("spec: {servicePlanName: large}").Await("UpdateFailed", "Ready=True")
			db.Annotate(services.RetryAnnotation, "update").Settles()
			expectSame(t, "the deprovisions for a binding or an update", len(s.Calls(market.Deprovision)), deprovisions)
			s.ExpectOnServer(1, 1)

			expectDeletedInTheEnd(s, row, market.Unbind, app)
			expectDeletedInTheEnd(s, row, market.Deprovision, db)
			s.ExpectOnServer(0, 0)
			s.ExpectNothingKept()
		})
	}
}

func TestServiceBrokerAnswers200(t *testing.T) {
	s := parallelBroker(t)
	s.Server.Intercept(func(call market.Call) *market.Fault {
		if call.Method == http.MethodPut {
			return &market.Fault{Acts: true, Status: http.StatusOK, Body: `{"credentials": {"password": "known"}, "dashboard_url": "https://dashboard.test/db?token=hush"}`}
		}
		return nil
	})
	db, _ := settledBinding(s, "")
	expectSame(t, "what was taken in", db.Get().Status.DashboardURL+" "+string(s.Secret("app").Data["password"]), "https://dashboard.test/db known")
	s.ExpectWrites("provision 200, bind 200")
}

func TestServiceMitigationGoesOnUntilConfirmed(t *testing.T) {
	s := parallelBroker(t)
	answers := []*market.Fault{{Status: http.StatusUnprocessableEntity, Body: `{"error": "ConcurrencyError"}`}, {Acts: true}, {}, {Hangup: true}}
	s.Server.Intercept(func(call market.Call) (fault *market.Fault) {
		if call.Action.Writes() && len(answers) > 0 {
			fault, answers = answers[0], answers[1:]
		}
		return fault
	})
	settledDB(s, "")
	s.ExpectWrites("provision 422, provision 500, deprovision 500, deprovision 0, deprovision 200, provision 201")
}

func TestServicePollingEndsAtThePlansLimit(t *testing.T) {
	t.Parallel()
	catalog := bytes.Replace(market.DefaultCatalog, []byte(`"name": "small"`), []byte(`"name": "small", "maximum_polling_duration": 1`), 1)
	s := servicetest.WithBroker(t, harness.New(t), market.BrokerOptions{Catalog: catalog})
	s.NeverRetry()
	s.Server.SetDelay(servicetest.Never)
	s.Fail(market.Poll, 3, market.Fault{Status: http.StatusGone, Body: "{}"})
	db := s.Provision("db", "")
	s.StartOperator()
	db.Await("CreateFailed", "limit of 1s")
	s.AwaitCalls(market.Deprovision, 1)
	s.Server.SetDelay(servicetest.Moment)
	s.Eventually("the remains to go", func() bool { return len(s.Server.Instances()) == 0 })
}

func TestServiceMaintenanceAndCatalogChanges(t *testing.T) {
	s := parallelBroker(t)
	db := settledDB(s, "")
	newer := strings.NewReplacer("1.0.0", "2.0.0", `"small"`, `"tiny"`).Replace(string(market.DefaultCatalog))
	if err := s.Broker.SetCatalog([]byte(newer)); err != nil {
		t.Fatal(err)
	}
	// The catalog in the cache is old, which the broker's refusal tells.
	s.Provision("second", "servicePlanName: large").Settles()
	db.Edit("spec: {parameters: {storageGB: 2}}").Settles()
	versions := func() []string {
		return []string{s.Server.Instances()[0].Maintenance, s.Server.Instances()[1].Maintenance}
	}
	expectSame(t, "the versions", versions(), []string{"1.0.0", "2.0.0"})
	db.Edit("spec: {maintenanceVersion: 3.0.0}").Await("UpdateFailed", "the catalog offers 2.0.0")
	db.Edit("spec: {maintenanceVersion: 2.0.0}").Settles()
	expectSame(t, "the versions", versions(), []string{"2.0.0", "2.0.0"})
	s.ExpectWrites("provision 201, provision 422, provision 201, update 200, update 200")
}

func TestServiceBrokersWordOnUpdatesIsKept(t *testing.T) {
	s := parallelBroker(t)
	db, queue := settledDB(s, ""), s.Provision("queue", "{serviceOfferingName: queue, servicePlanName: standard}")
	queue.Settles()
	queue.Edit("spec: {externalName: other}").Settles()
	queue.Edit("spec: {servicePlanName: premium}").Await("UpdateFailed", "change its plan")

	s.Fail(market.Update, 1, market.Fault{Body: `{"description": "half done", "update_repeatable": false, "instance_usable": false}`})
	db.Edit("spec: {parameters: {storageGB: 2}}").Await("Stalled=True/UpdateFailed", "half done")
	db.Revisit()
	app := s.Bind("app", "")
	app.Await("Blocked", "not usable")
	s.ExpectWrites("provision 201, provision 201, update 500")
	db.Edit("spec: {parameters: {storageGB: 3}}")
	app.Settles()
}

func TestServiceCredentialsGivenOutOnce(t *testing.T) {
	t.Parallel()
	s := servicetest.WithBroker(t, harness.New(t), market.BrokerOptions{OneTimeCredentials: true})
	s.Server.SetDelay(servicetest.Moment)
	app := s.Bind("app", `secretTemplate: "{{ fail \"not yet\" }}"`)
	settledDB(s, "")
	app.Await("Stalled=True")
	first := app.Edit("spec: {secretTemplate: null}").Settles().Status.BindingID
	renew := func() {
		s.Remove(s.Secret("app"))
		s.Eventually("a new Secret", func() bool { return s.Exists("app", &corev1.Secret{}) })
		expectDelivered(t, s, "app")
	}
	renew()
	s.ExpectWrites("provision 202, bind 202")

	s.Remove(s.In(v1alpha1.LeaseNamespace).Secret("davit.binding." + first))
	renew()
	expectSame(t, "the predecessor of the new binding", s.Server.Bindings()[1].Predecessor, first)
}

func TestServiceBindingIsRenewedBeforeItExpires(t *testing.T) {
	s := parallelBroker(t)
	s.Broker.SetRenewal(6 * time.Second)
	_, app := settledBinding(s, "")
	s.Broker.SetRenewal(0)
	app.Until("to be renewed", func(b *services.ServiceBinding) bool {
		return b.Status.LastCredentialsRotationTime != nil && b.Status.Journal.Renew == nil
	})
	expectDelivered(t, s, "app")
	if !slices.ContainsFunc(s.Server.Bindings(), func(r market.Resource) bool { return r.ID == app.ID() && r.Predecessor != "" }) {
		t.Error("the new binding names no predecessor")
	}
}
