// Package yorc serves the REST API of the Yorc orchestrator, as a translation onto Topologies.
//
// A deployment is a Topology, and whatever starts or steers a task is a request in its spec. A handler writes that and waits
// for the operator's answer, so replicas answer alike and only the operator decides what may run.
package yorc

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/server"
)

const (
	// DefaultNamespace is that of Options.
	DefaultNamespace = "davit-yorc"
	// version names the API that is spoken, in a form that clients can parse.
	version   = "4.0.0+davit"
	maxPrefix = 30
)

// Options say where the API keeps its Topologies, and what a new one gets.
type Options struct {
	// Machine has the operator's own ways to reach Clusters.
	Machine client.Machine
	// Namespace is a namespace of the hub.
	Namespace string
	// Cluster, ServiceAccount and Prefix go into the spec, and may be empty.
	Cluster, ServiceAccount, Prefix string
	// Timeout limits the waits for objects to be ready and to go. Zero leaves the default.
	Timeout time.Duration
	// Commit is that of this build.
	Commit string
}

// Check refuses options that no deployment could work with.
func (o Options) Check() error {
	switch {
	case len(validation.IsDNS1123Label(o.Namespace)) > 0:
		return fmt.Errorf("--yorc-namespace %.80q cannot be the name of a namespace", o.Namespace)
	case o.Cluster != "" && len(validation.IsDNS1123Subdomain(o.Cluster)) > 0:
		return fmt.Errorf("--yorc-cluster %.80q cannot be the name of a Cluster", o.Cluster)
	case o.ServiceAccount != "" && len(validation.IsDNS1123Subdomain(o.ServiceAccount)) > 0:
		return fmt.Errorf("--yorc-service-account %.80q cannot be the name of a ServiceAccount", o.ServiceAccount)
	case len(o.Prefix) > maxPrefix || len(validation.IsDNS1035Label(o.Prefix+"x")) > 0:
		return fmt.Errorf(`--yorc-prefix %.80q must start with a letter and have at most %d lower-case letters, digits and "-"`, o.Prefix, maxPrefix)
	case o.Timeout < 0:
		return fmt.Errorf("--yorc-timeout cannot be below zero, and is %s", o.Timeout)
	}
	return nil
}

type api struct {
	Options
	// life ends with the server. A change goes on until then, whatever becomes of its caller.
	life    context.Context
	callers *server.Callers
	uploads server.Uploads
	// compiler is only for callers with the operator's rights, as it answers from memory.
	compiler *source.Compiler
	// floor is the index of the last purge, whose log may be gone.
	floor atomic.Uint64
}

// Serve answers until ctx ends. The hub must serve Topologies.
func Serve(ctx context.Context, hub *rest.Config, listener *server.Listener, options Options) error {
	callers, err := server.NewCallers(hub, listener.Tokens, options.Machine)
	if err != nil {
		return err
	}
	defer callers.Close()
	if err := callers.Operator.EnsureNamespace(ctx, options.Namespace); err != nil {
		return err
	}
	a := &api{Options: options, life: ctx, callers: callers, uploads: server.NewUploads(), compiler: source.NewCompiler(callers.Operator.Engine().Inputs.Store)}
	if _, err := a.readFloor(ctx); err != nil {
		return err
	}
	log := logr.FromContextOrDiscard(ctx)
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := a.raiseFloor(ctx); err != nil && ctx.Err() == nil {
			log.Error(err, "the index of Yorc's streams was not recorded")
		}
	}, chronicle.Afterlife/3)
	log.Info("serving the Yorc API", "address", listener.Addr().String(), "tokens", listener.Tokens)
	return listener.Serve(ctx, a.handler())
}

func (a *api) handler() http.Handler {
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, route := range routes {
		mux.Handle(route.method+" "+route.path, a.serve(route))
		methods[route.path] = append(methods[route.path], route.method)
	}
	// The mux's own refusals are plain text, which Yorc's clients do not show.
	for path, allowed := range methods {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			writeError(w, r, server.Refuse(http.StatusMethodNotAllowed, "this path takes only %s", strings.Join(allowed, ", ")))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, r, notFound("davit does not serve %.200q", r.URL.Path))
	})
	return mux
}

// A call is one request, with its caller's rights.
type call struct {
	*api
	request *http.Request
	writer  http.ResponseWriter
	client  *client.Client
}

func (a *api) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, own, err := a.callers.Admit(r)
		if err == nil {
			err = route.negotiate(r)
		}
		if err != nil {
			writeError(w, r, err)
			return
		}
		if route.method != http.MethodGet {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(context.WithoutCancel(ctx))
			defer cancel()
			defer context.AfterFunc(a.life, cancel)()
		}
		switch answer, err := route.handle(&call{api: a, request: r, writer: w, client: own}, ctx); {
		case a.life.Err() != nil:
			// A broken connection is what makes a client repeat its request.
			panic(http.ErrAbortHandler)
		case err != nil:
			writeError(w, r, err)
		default:
			answer.write(w, r)
		}
	}
}

func (c *call) info(context.Context) (reply, error) {
	return show(map[string]string{"yorc_version": version, "git_commit": c.Commit}), nil
}

func (c *call) health(ctx context.Context) (reply, error) {
	err := c.client.Hub().List(ctx, &v1alpha1.TopologyList{}, ctrlclient.InNamespace(c.Namespace), ctrlclient.Limit(1))
	return show(map[string]string{"value": "passing"}), err
}
