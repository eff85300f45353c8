// Package web is the dashboard: pages that are rendered here, and sent again as events when what they show changes.
//
// It loads nothing from elsewhere. Every text passes html/template, and the pages' policy allows no inline script.
package web

import (
	"context"
	"embed"
	"maps"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/server/web/board"
)

//go:embed static templates
var files embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

type dashboard struct {
	callers *server.Callers
	board   *board.Board
	// namespace is the only one that is listed, if any.
	namespace string
	// rights remembers what the hub has said that a token may list.
	rights *cache.LRUExpireCache
}

// New returns the dashboard, which lists one namespace, or all if that is empty. Its watches end with ctx.
func New(ctx context.Context, callers *server.Callers, namespace string) http.Handler {
	d := &dashboard{callers: callers, namespace: namespace, board: board.New(ctx, callers.Operator, namespace), rights: cache.NewLRUExpireCache(maxRights)}
	mux := http.NewServeMux()
	for pattern, handler := range d.routes() {
		mux.Handle(pattern, handler)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// Routes lists the dashboard's, as the patterns of a mux.
func Routes() []string { return slices.Sorted(maps.Keys(new(dashboard).routes())) }

func (d *dashboard) routes() map[string]http.Handler {
	routes := map[string]http.Handler{}
	for pattern, show := range map[string]view{
		"/{$}":        listing("Overview", board.Kinds...),
		"/instances":  listing("Instances", board.Instances),
		"/rollouts":   listing("Rollouts", board.Rollouts),
		"/topologies": listing("Topologies", board.Topologies),
		"/rotations":  listing("Rotations", board.Rotations),
		"/services":   showServices,
		"/clusters":   showClusters,

		"/instances/{namespace}/{name}":       showInstance,
		"/instances/{namespace}/{name}/logs":  showLogs,
		"/instances/{namespace}/{name}/diff":  showRevisionDiff,
		"/instances/{namespace}/{name}/drift": showDrift,
		"/rollouts/{namespace}/{name}":        showRollout,
		"/topologies/{namespace}/{name}":      showTopology,
		"/rotations/{namespace}/{name}":       showRotation,

		"/": func(*visitor) (*page, error) { return nil, errNoPage },
	} {
		routes["GET "+pattern] = d.page(show)
	}
	for pattern, propose := range map[string]proposer{
		"/instances/{namespace}/{name}/{action}":  proposeOnInstance,
		"/rollouts/{namespace}/{name}/{action}":   proposeOnRollout,
		"/topologies/{namespace}/{name}/{action}": proposeOnTopology,
		"/rotations/{namespace}/{name}/{action}":  proposeOnRotation,
	} {
		routes["GET "+pattern] = d.page(propose.preview)
		routes["POST "+pattern] = withForm(d.page(propose.confirm))
	}
	routes["GET /static/{file}"] = http.FileServerFS(files)
	routes["POST /sign-in"] = withForm(http.HandlerFunc(d.signIn))
	routes["POST /sign-out"] = http.HandlerFunc(signOut)
	return routes
}
