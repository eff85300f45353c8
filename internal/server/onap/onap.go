// Package onap serves the REST API of ONAP's k8splugin, as a translation onto davit's own objects.
//
// A connectivity record is a Cluster, a definition a Bundle, and profiles, config templates, instances, configs and
// subscriptions are the kinds of those names. What ONAP has and they lack, such as a name that Kubernetes does not allow,
// is in an annotation. A handler writes an object and watches what the operator makes of it, so replicas answer alike.
//
// Clients match on status codes and on error texts, and some refuse a field that they do not know. So the texts here are
// k8splugin's, and no answer gains a field.
package onap

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/server"
)

// The defaults of Options.
const (
	DefaultNamespace = "davit-onap"
	DefaultLabel     = "k8splugin.io/rb-instance-id"
)

// Options say where the API keeps its objects, and how it marks what it deploys.
type Options struct {
	// Machine has the operator's own ways to reach Clusters.
	Machine client.Machine
	// Namespace is a namespace of the hub.
	Namespace string
	// Label is the key of the label that holds an instance's id.
	Label string
}

// Check refuses options that no request could work with.
func (o Options) Check() error {
	if faults := validation.IsDNS1123Label(o.Namespace); len(faults) > 0 {
		return fmt.Errorf("--onap-namespace %.80q is no namespace: %s", o.Namespace, faults[0])
	}
	if faults := validation.IsQualifiedName(o.Label); len(faults) > 0 {
		return fmt.Errorf("--onap-label %.80q is no key of a label: %s", o.Label, faults[0])
	}
	return nil
}

type api struct {
	Options
	// life ends with the server. A change goes on until then, whatever becomes of its caller.
	life    context.Context
	callers *server.Callers
	uploads server.Uploads
	turns   turns
}

// Serve answers until ctx ends. The hub must have davit's CRDs.
func Serve(ctx context.Context, hub *rest.Config, listener *server.Listener, options Options) error {
	callers, err := server.NewCallers(hub, listener.Tokens, options.Machine)
	if err != nil {
		return err
	}
	defer callers.Close()
	if err := callers.Operator.EnsureNamespace(ctx, options.Namespace); err != nil {
		return err
	}
	a := &api{Options: options, life: ctx, callers: callers, uploads: server.NewUploads()}
	go wait.UntilWithContext(ctx, a.sweepReceipts, time.Hour)
	logr.FromContextOrDiscard(ctx).Info("serving the ONAP API", "address", listener.Addr().String(), "tokens", listener.Tokens)
	return listener.Serve(ctx, a.handler())
}

func (a *api) handler() http.Handler {
	// The broker's paths begin with wildcards, which one mux could not tell from /v1.
	v1, broker := http.NewServeMux(), http.NewServeMux()
	for _, route := range routes {
		mux := broker
		if strings.HasPrefix(route.path, "/v1/") {
			mux = v1
		}
		mux.Handle(route.pattern(), a.serve(route))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// CDS's stock base URL ends in a slash.
		target := "/" + strings.TrimLeft(r.URL.EscapedPath(), "/")
		if strings.Contains(target, "//") {
			http.Redirect(w, r, strings.TrimSuffix(path.Clean(target)+"?"+r.URL.RawQuery, "?"), http.StatusMovedPermanently)
			return
		}
		r = r.Clone(r.Context())
		r.URL.RawPath = target
		r.URL.Path, _ = url.PathUnescape(target) // it was escaped just now
		if strings.HasPrefix(target, "/v1/") {
			v1.ServeHTTP(w, r)
		} else {
			broker.ServeHTTP(w, r)
		}
	})
}

// A call is one request, with its caller's rights.
type call struct {
	*api
	request *http.Request
	client  *client.Client
	hub     ctrlclient.Client
	store   *content.Store
}

func (a *api) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, own, err := a.callers.Admit(r)
		if err != nil {
			writeError(w, err)
			return
		}
		if route.method != http.MethodGet {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
			defer cancel()
			defer context.AfterFunc(a.life, cancel)()
		}
		c := &call{api: a, request: r, client: own, hub: own.Hub(), store: own.Engine().Inputs.Store}
		switch answer, err := route.handle(ctx, c, w); {
		case a.life.Err() != nil:
			// A broken connection is what makes a client repeat its request.
			panic(http.ErrAbortHandler)
		case err != nil:
			writeError(w, err)
		default:
			writeAnswer(w, route.code, answer)
		}
	}
}

// param is a part of the request's path.
func (c *call) param(name string) string { return c.request.PathValue(wildcard(name)) }

func (c *call) query(name string) string { return c.request.URL.Query().Get(name) }

func (c *call) health(ctx context.Context, _ none) (none, error) {
	return none{}, c.hub.List(ctx, &v1alpha1.BundleList{}, ctrlclient.InNamespace(c.Namespace), ctrlclient.Limit(1))
}
