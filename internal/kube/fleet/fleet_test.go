package fleet

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestGrantedBy(t *testing.T) {
	grants := []v1alpha1.Grant{
		{Namespaces: []string{"shop"}},
		{Namespaces: []string{"shop", "bank"}, User: "teller", Groups: []string{"staff"}, TargetNamespaces: []string{"vault", "till"}},
		{Namespaces: []string{"ops"}, Groups: []string{"staff"}, TargetNamespaces: []string{"*"}},
	}
	tests := map[string]struct{ hub, account, release, storage, want string }{
		"no account needs no grant":           {"other", "", "any", "any", " []"},
		"the default is the same name":        {"shop", "bot", "shop", "shop", "system:serviceaccount:shop:bot []"},
		"only the first grant holds":          {"shop", "bot", "vault", "vault", "Cluster edge lets namespace shop have releases in shop, not in vault"},
		"a grant's user replaces the account": {"bank", "bot", "vault", "till", "teller [staff]"},
		"targets replace the default":         {"bank", "bot", "bank", "till", "Cluster edge lets namespace bank have releases in vault, till, not in bank"},
		"the records need a target too":       {"bank", "bot", "vault", "shop", "Cluster edge lets namespace bank have releases in vault, till, not in shop"},
		"groups add to the account's":         {"ops", "bot", "a", "b", "system:serviceaccount:ops:bot [staff system:serviceaccounts system:serviceaccounts:ops]"},
		"no grant": {"other", "bot", "other", "other",
			"Cluster edge has no grant for namespace other: an administrator can give one with `davit cluster add edge --grant other`"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			place := v1alpha1.Place{Cluster: "edge", Namespace: tt.release, StorageNamespace: tt.storage}
			who, err := Access{Place: place, HubNamespace: tt.hub, ServiceAccount: tt.account}.grantedBy(grants)
			got := fmt.Sprint(who.user, " ", who.groups)
			if fault, ok := errors.AsType[*UnavailableError](err); ok && fault.Lasting {
				got = fault.Message
			}
			if got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestCheckOfWhatIsNoHealthyCluster(t *testing.T) {
	const private = "private words"
	for status, want := range map[int]string{
		http.StatusOK:           "is no Kubernetes API server",
		http.StatusNotFound:     "is no Kubernetes API server",
		http.StatusUnauthorized: "does not accept the credentials",
		http.StatusForbidden:    "does not let the credentials list across the cluster, which davit's watches need",
		http.StatusBadGateway:   "answers with status 502",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, private, status) }))
		fault := Check(t.Context(), &rest.Config{Host: server.URL}).Fault
		server.Close()
		if fault == nil || fault.Message != server.URL+" "+want {
			t.Errorf("status %d gives %v, want %q", status, fault, want)
		}
	}
}

func TestCheckDoesNotQuoteAProgramsOutput(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	for command, want := range map[string]string{"echo": "its output is no ExecCredential", "false": "executable false failed with exit code 1"} {
		fault := Check(t.Context(), &rest.Config{Host: server.URL, ExecProvider: &clientcmdapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
			Command: command, Args: []string{`{"apiVersion": "a/b/c", "token": "s3cret"}`},
		}}).Fault
		if fault == nil || fault.Message != errProgram.Error()+": "+want {
			t.Errorf("%s gives %v, want %q", command, fault, want)
		}
	}
}

func TestClosingEndsTheRequestsInFlight(t *testing.T) {
	arrived, left := make(chan struct{}), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(arrived)
		<-r.Context().Done()
		close(left)
	}))
	defer server.Close()
	c, fault := open(t.Context(), &rest.Config{Host: server.URL})
	if fault != nil {
		t.Fatal(fault)
	}
	go func() {
		<-arrived
		<-c.doubt
		c.close(missing("edge"))
	}()
	view, err := c.cluster.As("tenant", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, when := range []string{"in flight", "sent later"} {
		if _, err := view.Clientset.CoreV1().Namespaces().Get(t.Context(), "any", metav1.GetOptions{}); !IsUnavailable(err) || !strings.Contains(err.Error(), "no Cluster edge") {
			t.Errorf("a request %s ends with %v", when, err)
		}
	}
	<-left
}

func TestNoticeable(t *testing.T) {
	for pair, want := range map[[2]int]bool{{1, 15}: false, {1, 30}: true, {300, 500}: false, {600, 300}: true} {
		if got := Noticeable(time.Duration(pair[0])*time.Millisecond, time.Duration(pair[1])*time.Millisecond); got != want {
			t.Errorf("Noticeable(%v ms) = %t", pair, got)
		}
	}
}
