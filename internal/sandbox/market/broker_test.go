package market

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

const (
	placed = `"context":{"platform":"kubernetes","namespace":"n","clusterid":"c","instance_name":"i"}`
	small  = `{"service_id":"postgres-id","plan_id":"postgres-small-id","organization_guid":"o","space_guid":"s",` + placed + `}`
)

var (
	large    = strings.Replace(small, "small", "large", 1)
	standard = strings.NewReplacer("postgres", "queue", "small", "standard").Replace(small)
)

func with(body, field string) string { return "{" + field + "," + body[1:] }

func get(path string) string   { return "GET /v2/service_instances/" + path }
func put(path string) string   { return "PUT /v2/service_instances/" + path + "?accepts_incomplete=true" }
func patch(path string) string { return "PATCH" + put(path)[3:] }
func remove(path string) string {
	return "DELETE" + put(path)[3:] + "&service_id=postgres-id&plan_id=postgres-small-id"
}

func lastOperation(path string, a answer) string {
	return get(path) + "/last_operation?operation=" + url.QueryEscape(a.text("operation"))
}

func startBroker(t *testing.T, opts BrokerOptions) (*Broker, caller) {
	b := must(StartBroker(opts))
	basic := base64.StdEncoding.EncodeToString([]byte(b.Username + ":" + b.Password))
	return b, newCaller(t, b.Server, http.Header{"Content-Type": {jsonType}, "X-Broker-Api-Version": {"2.17"}, "Authorization": {"Basic " + basic}})
}

func TestBrokerStrictness(t *testing.T) {
	_, c := startBroker(t, BrokerOptions{})
	c.with("X-Broker-API-Version").violates(400, "GET /v2/catalog", "")
	c.with("X-Broker-API-Version", "2.13").violates(412, "GET /v2/catalog", "")
	c.with("X-Broker-API-Originating-Identity", `{"username":"u"}`).violates(400, "GET /v2/catalog", "")
	c.with("X-Broker-API-Originating-Identity", "kubernetes eyJ1c2VybmFtZSI6InUifQ==").want(200, "GET /v2/catalog", "")
	c.with("Authorization").want(401, "GET /v2/catalog", "")
	c.violates(422, "PUT /v2/service_instances/a", small)
	for _, field := range []string{"service_id", "plan_id", "space_guid", "context", "clusterid", "instance_name"} {
		c.violates(400, put("a"), strings.Replace(small, field, "other", 1))
	}
	equal(t, "error", c.want(422, put("a"), with(small, `"maintenance_info":{"version":"2.0.0"}`)).text("error"), "MaintenanceInfoConflict")

	c.want(201, put("q"), standard)
	c.want(201, put("q/service_bindings/x"), standard)
	c.violates(422, patch("q"), strings.Replace(standard, "standard", "premium", 1))
	c.violates(422, patch("q"), `{"service_id":"queue-id",`+placed+`}`)
	c.violates(400, get("q"), "")
	c.violates(400, get("q/service_bindings/x"), "")
	c.violates(400, put("q/service_bindings/y"), with(standard, `"predecessor_binding_id":"x"`))
	audit := strings.Replace(standard, "standard", "audit", 1)
	c.want(201, put("audit"), audit)
	c.violates(400, put("audit/service_bindings/z"), audit)

	c.want(201, put("a"), small)
	c.want(201, put("a/service_bindings/b"), small)
	c.violates(400, remove("a"), "")
	c.want(200, remove("a/service_bindings/b"), "")
	c.violates(400, put("a/service_bindings/b"), small)
	c.want(410, remove("never"), "")
	c.violates(400, put("never"), small)
}

func TestBrokerOperations(t *testing.T) {
	b, c := startBroker(t, BrokerOptions{})
	b.SetDelay(time.Hour)
	twice := func(call, body string) string {
		first := c.want(202, call, body)
		equal(t, "the repeat's operation", c.want(202, call, body).text("operation"), first.text("operation"))
		return lastOperation("a", first)
	}
	poll := twice(put("a"), small)
	c.want(409, put("a"), large)
	c.want(404, get("a"), "")
	equal(t, "error", c.want(422, remove("a"), "").text("error"), "ConcurrencyError")
	c.violates(400, get("a")+"/last_operation", "")
	c.finish()
	equal(t, "state", c.want(200, poll, "").text("state"), succeeded)
	c.want(200, put("a"), small)

	poll = twice(patch("a"), large)
	c.want(422, get("a"), "")
	c.finish()
	c.violates(400, poll+"&plan_id=postgres-large-id", "")
	c.want(200, poll+"&plan_id=postgres-small-id", "")
	equal(t, "plan", c.want(200, get("a"), "").text("plan_id"), "postgres-large-id")

	b.FailOperations(Deprovision, 1, "stuck")
	poll = twice(remove("a"), "")
	c.finish()
	equal(t, "failure", c.want(200, poll, "").text("description"), "stuck")
	poll = twice(remove("a"), "")
	c.finish()
	c.want(410, poll, "")
}

func TestBrokerBindings(t *testing.T) {
	b, c := startBroker(t, BrokerOptions{OneTimeCredentials: true})
	b.SetRenewal(time.Hour)
	c.want(201, put("a"), small)
	c.want(201, put("q"), standard)
	first := c.want(201, put("a/service_bindings/x"), with(small, `"parameters":{"role":"reader"}`)).body
	equal(t, "credentials and metadata at first", first["credentials"] != nil && first["metadata"] != nil, true)
	equal(t, "credentials later", c.want(200, get("a/service_bindings/x"), "").body["credentials"], nil)

	// Bindings go on working once their plan has left the catalog.
	equal(t, "SetCatalog", b.SetCatalog([]byte(`{"services":[]}`)), nil)
	c.want(400, put("b"), small)
	c.want(201, put("a/service_bindings/y"), with(small, `"predecessor_binding_id":"x"`))
	equal(t, "inherited parameters", string(b.Bindings()[1].Parameters), `{"role":"reader"}`)

	b.SetDelay(time.Hour)
	c.want(202, put("q/service_bindings/z"), standard)
	c.finish()
	c.want(200, get("q/service_bindings/z"), "")
	c.violates(400, get("q/service_bindings/z"), "")
}
