package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/test/e2e/harness/servicetest"
)

// TestServiceSecretsShowNowhere has a server that quotes all that it is sent, and fails at each step in turn.
func TestServiceSecretsShowNowhere(t *testing.T) {
	servicetest.OnBoth(t, func(t *testing.T, s *servicetest.Scene) {
		const parameter, tooShort, bindParameter, credential = `zebra"crossing<1>`, "okapi", "giraffe-neck", "walrus-tusk"
		secrets := []string{"zebra", "crossing", tooShort, bindParameter, credential}
		echo := func(action market.Action) {
			s.Server.Intercept(func(call market.Call) *market.Fault {
				if call.Action != action {
					return nil
				}
				return new(refusal(http.StatusBadRequest, fmt.Sprintf("%s: no good: %s by %s", action, call.Body, call.Header.Get("Authorization"))))
			})
		}
		store := func(password string) {
			text, _ := json.Marshal(map[string]string{"adminPassword": password}) // strings always encode
			s.StoreParameters("settings", string(text))
		}
		history := s.Record()
		s.Server.SetCredentials(`{"password": "` + credential + `"}`)
		s.StoreParameters("settings", `{"adminPassword": `+tooShort)
		s.StoreParameters("bind", `{"token": "`+bindParameter+`"}`)
		db, app := s.Provision("db", watchSettings), s.Bind("app", "parametersFrom: [{secretKeyRef: {name: bind, key: json}}]\n"+rotatable)
		s.StartOperator()
		db.Await("CreateFailed", "JSON")
		store(tooShort)
		db.Await("CreateFailed", "adminPassword")
		echo(market.Provision)
		store(parameter)
		db.Await("provision: no good")

		s.Server.SetDelay(servicetest.Never)
		s.Server.SetProgress("setting " + parameter)
		echo(market.Bind)
		db.Await("CreateInProgress: setting")
		s.Server.FailOperations(market.Provision, 1, "could not set "+parameter)
		s.Server.SetProgress("")
		s.Server.SetDelay(servicetest.Moment)
		app.Await("bind: no good")
		app.Edit(`spec: {secretTemplate: "{{ fail .credentials.password }}"}`)
		echo(market.Update)
		db.Edit("spec: {servicePlanName: large}").Await("update: no good")
		for _, template := range []string{`{{ fail .credentials.password }}`, `data: {a: {{ .credentials.password }} }`, `metadata: {labels: {a: "{{ .credentials.password }}!"}}`, `{{ .credentials.password }}`} {
			app.Edit(fmt.Sprintf("spec: {secretTemplate: %q}", template)).Await("Succeeded=False/CreateFailed")
		}
		app.Edit("spec: {secretTemplate: null}").Settles()
		s.Fail(market.Unbind, -1, refusal(http.StatusInternalServerError, "still logged in with "+credential))
		last := app.Delete().Await("DeleteFailed", "still logged in")

		if s.Broker != nil {
			secrets = append(secrets, s.Broker.Password)
		} else {
			secrets = append(secrets, string(s.Manager.Access(servicetest.Account)["clientsecret"]))
		}
		_, proof, _ := strings.Cut(s.Calls(market.Provision)[0].Header.Get("Authorization"), " ")
		secrets = append(secrets, proof, base64.StdEncoding.EncodeToString([]byte(credential)))
		states, _ := json.Marshal(history(last)) // they were decoded from JSON
		counted, err := metrics.Registry.Gather()
		if err != nil {
			t.Fatal(err)
		}
		app.AwaitEvent(services.EventSecretCreated)
		for place, found := range map[string]struct{ text, witness string }{
			"the objects":    {string(states), "could not set"},
			"the events":     {s.Kubectl("get", "events", "-o", "json"), services.EventSecretCreated},
			"the log":        {s.OperatorLog(), "no good"},
			"the metrics":    {fmt.Sprint(counted), "davit_service_requests_total"},
			"the ConfigMaps": {s.In(v1alpha1.LeaseNamespace).Kubectl("get", "configmaps,servicebrokers", "-o", "json"), "davit.services"},
		} {
			expectParts(t, found.text, found.witness)
			for _, secret := range secrets {
				if at := strings.Index(found.text, secret); at >= 0 {
					t.Errorf("%q is in %s: …%s", secret, place, found.text[max(at-150, 0):at+len(secret)])
				}
			}
		}
	})
}
