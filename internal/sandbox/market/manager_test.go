package market

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"
)

const (
	instances = " /v1/service_instances"
	bindings  = " /v1/service_bindings"
	labels    = `"labels":{"_clusterid":["c"],"_namespace":["n"],"_k8sname":["k"]}`
	database  = `{"name":"db","service_plan_id":"postgres-small-id",` + labels + `}`
)

func startManager(t *testing.T, opts ManagerOptions) (*Manager, caller) {
	m := must(StartManager(opts))
	c := newCaller(t, m.Server, http.Header{"Content-Type": {jsonType}, "Client-Name": {"test"}, "Client-Version": {"1"}, "X-Correlationid": {"1"}})
	c = c.trusting(m.CA())
	return m, c.as(m.Access("a"))
}

func (c caller) forms() caller {
	return c.with("Authorization").with("Content-Type", "application/x-www-form-urlencoded")
}

func tokenForm(access map[string][]byte) string {
	return fmt.Sprintf("grant_type=client_credentials&client_id=%s&client_secret=%s", access["clientid"], access["clientsecret"])
}

func (c caller) as(access map[string][]byte) caller {
	c.t.Helper()
	return c.with("Authorization", "Bearer "+c.forms().want(200, "POST "+tokenPath, tokenForm(access)).text("access_token"))
}

func (c caller) count(collection, fieldQuery, labelQuery string) int {
	c.t.Helper()
	return len(c.want(200, "GET"+collection+"?"+url.Values{"fieldQuery": {fieldQuery}, "labelQuery": {labelQuery}}.Encode(), "").body["items"].([]any))
}

func TestManagerAccess(t *testing.T) {
	m, c := startManager(t, ManagerOptions{TLS: true})
	id := c.want(201, "POST"+instances, database).text("id")
	c.as(m.Access("b")).want(404, "GET"+instances+"/"+id, "")
	c.forms().want(401, "POST "+tokenPath, tokenForm(m.Access("a"))+"x")
	c.forms().with("Authorization", "Basic YTpi").violates(400, "POST "+tokenPath, tokenForm(m.Access("a")))

	access := m.AccessByCertificate("a")
	c.forms().want(401, "POST "+tokenPath, tokenForm(access))
	certified := c.trusting(m.CA(), must(tls.X509KeyPair(access["tls.crt"], access["tls.key"]))).as(access)
	certified.want(200, "GET"+instances+"/"+id, "")
	certified.trusting(m.CA()).want(401, "GET"+instances+"/"+id, "")

	m.RevokeTokens()
	c.want(401, "GET"+instances, "")
}

func TestManagerStrictness(t *testing.T) {
	m, c := startManager(t, ManagerOptions{})
	id := c.want(201, "POST"+instances, database).text("id")
	c.with("X-CorrelationID").violates(400, "GET"+instances, "")
	c.with("X-Originating-Identity", "kubernetes e30=").violates(400, "GET"+instances, "")
	c.violates(404, "GET /"+instances[1:], "")
	c.violates(400, "GET"+instances+"?fieldQuery=colour+eq+'red'", "")
	c.violates(400, "POST"+instances, `{"name":"x","service_plan_id":"postgres-small-id"}`)
	c.violates(400, "PATCH"+instances+"/"+id, `{"shared":true,"name":"x"}`)
	c.violates(400, "PATCH"+bindings+"/x", `{"labels":[{"op":"remove","key":"k"},{"op":"add","key":"k","values":["v"]}]}`)

	c.want(409, "POST"+instances, database)
	c.want(200, "PATCH"+instances+"/"+id, `{"shared":true}`)
	c.want(400, "PATCH"+instances+"/"+m.Seed("a", Resource{PlanID: m.PlanID("queue", "standard")}, "create succeeded"), `{"shared":true}`)

	m.SetRateLimit(1)
	c.want(200, "GET"+instances, "")
	if _, err := time.Parse("2006-01-02 15:04:05 +0000 UTC", c.want(429, "GET"+instances, "").header.Get("Retry-After")); err != nil {
		t.Error(err)
	}
}

func TestManagerPaging(t *testing.T) {
	m, c := startManager(t, ManagerOptions{PageSize: 2})
	var ids []string
	for range 5 {
		ids = append(ids, m.Seed("a", Resource{Name: "twin"}, ""))
	}
	next := func(a answer) string { return "GET" + instances + "?token=" + url.QueryEscape(a.text("token")) }
	first := c.want(200, "GET"+instances, "")
	m.Remove(ids[0])
	last := c.want(200, next(c.want(200, next(first), "")), "")
	equal(t, "the last page", [2]any{last.body["items"].([]any)[0].(object)["id"], last.text("token")}, [2]any{ids[4], ""})
	c.violates(400, next(first)+"&token=x", "")
	c.violates(400, next(first)+"&fieldQuery=name+eq+'twin'", "")
}

func TestManagerCatalog(t *testing.T) {
	_, c := startManager(t, ManagerOptions{Catalog: []byte(`{"services":[
		{"id":"1","name":"db","plans":[{"id":"p1","name":"s"}]},
		{"id":"2","name":"db","metadata":{"dataCenter":"eu"},"plans":[{"id":"p2","name":"s"}]}]}`)})
	for query, want := range map[string]int{"": 2, "data_center eq ''": 1, "data_center eq 'eu'": 1, "data_center en 'eu'": 2, "id eq '2'": 1} {
		equal(t, query, c.count(" /v1/service_offerings", query, ""), want)
	}
	equal(t, "plans", c.count(" /v1/service_plans", "catalog_name eq 's' and service_offering_id in ('2', '3')", ""), 1)
}

func TestManagerLifeCycle(t *testing.T) {
	m, c := startManager(t, ManagerOptions{})
	m.SetDelay(time.Hour)
	poll := "GET " + c.want(202, "POST"+instances, database).header.Get("Location")
	id := m.Instances()[0].ID
	equal(t, "state", c.want(200, poll, "").text("state"), inProgress)
	c.want(422, "DELETE"+instances+"/"+id, "")
	c.finish()
	equal(t, "adoptable", c.count(instances, "name eq 'db' and context/clusterid eq 'c' and context/namespace eq 'n'", "_k8sname eq 'k'"), 1)

	m.FailOperations(Bind, 1, "no room")
	poll = "GET " + c.want(202, "POST"+bindings, `{"name":"b","service_instance_id":"`+id+`",`+labels+`}`).header.Get("Location")
	c.finish()
	equal(t, "failure", c.want(200, poll, "").body["errors"].(object)["description"], "no room")
	c.want(400, "DELETE"+instances+"/"+id, "")

	binding := bindings + "/" + m.Bindings()[0].ID
	c.want(200, "PATCH"+binding, `{"name":"old","labels":[{"op":"remove","key":"_k8sname"}]}`)
	c.want(200, "PATCH"+binding, `{"labels":[{"op":"add","key":"_k8sname","values":["old"]}]}`)
	equal(t, "renamed", c.count(bindings, "name eq 'old'", "_k8sname eq 'old'"), 1)

	poll = "GET " + c.want(202, "DELETE"+binding, "").header.Get("Location")
	m.ForgetOperations()
	c.want(404, poll, "")
	c.finish()
	c.want(404, "GET"+binding, "")
}
