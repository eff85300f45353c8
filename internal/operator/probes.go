package operator

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// probes answers /healthz, /readyz and /metrics.
type probes struct{ ready atomic.Bool }

func (p *probes) setReady() { p.ready.Store(true) }

func (p *probes) routes() *http.ServeMux {
	mux := http.NewServeMux()
	for pattern, handler := range p.handlers() {
		mux.Handle(pattern, handler)
	}
	return mux
}

// Routes lists what every operator serves to [Options.Listen], as the patterns of a mux.
func Routes() []string { return slices.Sorted(maps.Keys(new(probes).handlers())) }

func (p *probes) handlers() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /metrics": promhttp.HandlerFor(metrics.Registry, promhttp.HandlerOpts{}).ServeHTTP,
		"GET /healthz": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") },
		"GET /readyz": func(w http.ResponseWriter, _ *http.Request) {
			if !p.ready.Load() {
				http.Error(w, "starting", http.StatusServiceUnavailable)
				return
			}
			_, _ = fmt.Fprintln(w, "ok")
		},
	}
}
