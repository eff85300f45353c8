// Package sandbox runs a real Kubernetes control plane on loopback, with no
// container runtime.
//
// The API server, the controller manager and the scheduler are the released
// programs, run as children that die with this process. etcd is embedded.
// Nodes, pods, volumes and load balancers are simulated: no container runs.
//
// [Start] keeps a sandbox in the calling process. [Up] and [Down] manage one
// that outlives the command that started it.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/sandbox/programs"
)

const (
	// DefaultNodes is the number of nodes that a sandbox starts with.
	DefaultNodes = 3
	// MaxNodes is the most nodes that a sandbox can be asked to start with.
	MaxNodes = 1000
	// MaxClusters is the most clusters that a sandbox can have beside the hub.
	MaxClusters = 16

	// startTimeout is far above a normal start, to allow for a busy machine.
	startTimeout = 3 * time.Minute
)

// Options says what sandbox to start. The zero value is a full one in a temporary folder.
type Options struct {
	// Dir receives the kubeconfig and the sandbox's state. It may hold other files.
	Dir string
	// Nodes is the number of simulated nodes; zero means DefaultNodes.
	Nodes int
	// Clusters is the number of clusters beside the hub. Start does not register them.
	Clusters int
	// Bare starts only etcd and the API server, for benchmarks.
	Bare bool
	// Progress is told when programs have to be fetched; nil means standard error.
	Progress io.Writer

	// operator reserves the names of the operator's files.
	operator bool
}

// A Sandbox is a running local cluster.
type Sandbox struct {
	workspace *workspace
	hub       *controlPlane
	edges     []*controlPlane
	stop      sync.Once
}

// Start returns once the sandbox is usable. The context bounds only the start:
// the sandbox runs until Stop is called or the process ends.
func Start(ctx context.Context, opts Options) (*Sandbox, error) {
	if err := checkSize(opts.Nodes, opts.Clusters); err != nil {
		return nil, err
	}
	servers, err := programs.Find(ctx, cmp.Or[io.Writer](opts.Progress, os.Stderr))
	if err != nil {
		return nil, err
	}
	names := clusterNames(opts.Clusters)
	ws, err := claimWorkspace(ctx, opts.Dir, names, opts.operator)
	if err != nil {
		return nil, err
	}
	s := &Sandbox{workspace: ws}
	err = s.startClusters(ctx, names, planeSpec{
		servers:  servers,
		children: ws.children,
		nodes:    cmp.Or(opts.Nodes, DefaultNodes),
		bare:     opts.Bare,
	})
	if err != nil {
		s.Stop()
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	return s, nil
}

func checkSize(nodes, clusters int) error {
	if nodes < 0 || nodes > MaxNodes {
		return fmt.Errorf("a sandbox has from 1 to %d nodes, not %d", MaxNodes, nodes)
	}
	if clusters < 0 || clusters > MaxClusters {
		return fmt.Errorf("a sandbox has from 0 to %d clusters beside the hub, not %d", MaxClusters, clusters)
	}
	return nil
}

// Kubeconfig returns the path of a self-contained kubeconfig for the cluster's administrator.
func (s *Sandbox) Kubeconfig() string { return s.workspace.path(kubeconfigFile) }

// RESTConfig returns a new client configuration for the cluster's administrator,
// with no client-side rate limit.
func (s *Sandbox) RESTConfig() *rest.Config { return rest.CopyConfig(s.hub.config) }

// RestartAPIServer kills the hub's, and returns once another serves at its address. Calls must not overlap each other or Stop.
func (s *Sandbox) RestartAPIServer(ctx context.Context) error {
	s.hub.endAPIServer()
	// An outgoing connection may have the port for a moment.
	return whilePortTaken(func() error { return s.hub.runAPIServer(ctx) })
}

// Stop ends the sandbox's programs and removes its files. It may be called more than once.
func (s *Sandbox) Stop() {
	s.stop.Do(func() {
		s.stopClusters()
		// What cannot be removed now is removed by the next Start or Down in this folder.
		_ = s.workspace.remove()
		s.workspace.unlock()
	})
}

func (s *Sandbox) stopClusters() {
	for _, plane := range append([]*controlPlane{s.hub}, s.edges...) {
		if plane != nil {
			plane.stop()
		}
	}
}
