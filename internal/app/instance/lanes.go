package instance

import (
	"context"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// How many Instances of one cluster are reconciled at once. If the hub hangs, nothing gets on anyway.
const (
	hubWidth     = 32
	clusterWidth = 8
)

// admit reports whether an Instance may have a worker now. If not, it is woken when it may.
func (r *reconciler) admit(ctx context.Context, request ctrl.Request) bool {
	var inst v1alpha1.Instance
	if err := r.cache.Get(ctx, request.NamespacedName, &inst, client.UnsafeDisableDeepCopy); err != nil {
		return true
	}
	clusters := inst.Clusters()
	// Saying that a Cluster is not connected yet would cost each Instance two writes at every start of the operator.
	if slices.ContainsFunc(clusters, func(name string) bool { return r.engine.Fleet.Pending(ctx, name) }) {
		r.lanes.leave(request)
		return false
	}
	return r.lanes.enter(request, strings.Join(clusters, ","))
}

// lanes keep a cluster that has just begun to hang from taking every worker. The Instances that use the same
// clusters share a lane. Those that find it full wait in line without a worker.
type lanes struct {
	mu    sync.Mutex
	wake  func(ctrl.Request)
	named map[string]*lane
	// seats has the lane of each request that is in one, or has been called to it.
	seats map[ctrl.Request]string
}

type lane struct {
	taken int
	line  []ctrl.Request
}

// Start makes lanes a source of the controller, which is how they get its queue.
func (l *lanes) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	l.wake = queue.Add
	return nil
}

// enter takes a seat, or a place in line.
func (l *lanes) enter(request ctrl.Request, name string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.named == nil {
		l.named, l.seats = map[string]*lane{}, map[ctrl.Request]string{}
	}
	if seat, ok := l.seats[request]; ok && seat == name {
		return true
	}
	l.vacate(request)
	if l.named[name] == nil {
		l.named[name] = &lane{}
	}
	in, width := l.named[name], clusterWidth
	if name == "" {
		width = hubWidth
	}
	if in.taken < width {
		in.taken++
		l.seats[request] = name
		return true
	}
	if !slices.Contains(in.line, request) {
		in.line = append(in.line, request)
	}
	return false
}

// leave gives up the request's seat, if it has one.
func (l *lanes) leave(request ctrl.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.vacate(request)
}

// vacate hands a seat to the first in line.
func (l *lanes) vacate(request ctrl.Request) {
	name, ok := l.seats[request]
	if !ok {
		return
	}
	delete(l.seats, request)
	in := l.named[name]
	for len(in.line) > 0 {
		next := in.line[0]
		in.line = in.line[1:]
		// One that has a seat has changed lanes since.
		if _, seated := l.seats[next]; !seated {
			l.seats[next] = name
			l.wake(next)
			return
		}
	}
	if in.taken--; in.taken == 0 {
		delete(l.named, name)
	}
}
