package manager

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/service/provider"
)

func TestAPlanIsFoundWhateverItsBrokerGaveAsTagsAndSchemas(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, map[string]string{
			"/token":      `{"access_token": "dummy"}`,
			offeringsPath: `{"items": [{"id": "o", "catalog_name": "db", "tags": ["sql", {"kind": "odd"}]}]}`,
			plansPath:     `{"items": [{"id": "p", "catalog_name": "small", "service_offering_id": "o", "schemas": {"service_instance": []}}]}`,
		}[r.URL.Path])
	}))
	defer server.Close()
	plan, err := New(Config{URL: server.URL, TokenURL: server.URL + "/token"}).Plan(t.Context(), provider.Choice{Offering: "db", Plan: "small"})
	if err != nil || plan.ID != "p" || plan.Tags != nil {
		t.Errorf("got %+v, %v", plan, err)
	}
}

// A name is one string to Service Manager's grammar, so it cannot add a term to a query.
func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"db", "o'brien", "' and name ne '", `a\`, `a\'`, `a\\'`, `a\b`, ""} {
		f.Add(seed)
	}
	oneString := regexp.MustCompile(`(?s)^'(?:\\.|''|[^'\\])*'$`)
	f.Fuzz(func(t *testing.T, name string) {
		got := quote(name)
		if !oneString.MatchString(got) || !strings.Contains(name, `\`) && strings.ReplaceAll(got[1:len(got)-1], "''", "'") != name {
			t.Errorf("%q gives %s", name, got)
		}
	})
}
