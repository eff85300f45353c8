package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.etcd.io/etcd/server/v3/embed"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/davit-io/davit/internal/sandbox/programs"
	"github.com/davit-io/davit/internal/sandbox/simulation"
)

const hubName = "hub"

// planeSpec describes one cluster.
type planeSpec struct {
	name     string
	dir      string // private to this cluster, and the working directory of its programs
	servers  programs.Servers
	children *os.File // a lock that every program inherits
	nodes    int
	bare     bool
}

// A controlPlane is one running cluster. It shares nothing with any other.
type controlPlane struct {
	planeSpec
	kubeconfig []byte
	config     *rest.Config
	client     kubernetes.Interface
	etcd       *embed.Etcd
	port       int
	// endAPIServer kills it without ending the cluster.
	endAPIServer func()

	// alive ends, with the reason as its cause, when any part of the cluster ends.
	alive context.Context
	fail  context.CancelCauseFunc
	undo  []func()
}

func startControlPlane(ctx context.Context, spec planeSpec) (*controlPlane, error) {
	p := &controlPlane{planeSpec: spec}
	p.alive, p.fail = context.WithCancelCause(context.WithoutCancel(ctx))

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(p.alive, func() { cancel(context.Cause(p.alive)) })()

	if err := p.start(ctx); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *controlPlane) start(ctx context.Context) error {
	if err := os.Mkdir(p.dir, 0o700); err != nil {
		return err
	}
	creds, err := writeCredentials(p.dir)
	if err != nil {
		return fmt.Errorf("make certificates: %w", err)
	}
	sockets, err := openSocketDir(p.dir)
	if err != nil {
		return err
	}
	p.onStop(sockets.close)
	if err := p.startEtcd(ctx, sockets.path(etcdSocket)); err != nil {
		return fmt.Errorf("start etcd: %w", err)
	}
	gate, err := p.startEgress(ctx, sockets.path(egressSocket), creds.serving)
	if err != nil {
		return fmt.Errorf("open the API server's egress socket: %w", err)
	}
	if err := p.startAPIServer(ctx, creds); err != nil {
		return err
	}
	if p.bare {
		return nil
	}
	gate.serve(simulation.Logs(p.client))
	return p.startControllers(ctx)
}

func (p *controlPlane) onStop(f func()) { p.undo = append(p.undo, f) }

// stop ends the cluster's parts, the last started first.
func (p *controlPlane) stop() {
	p.fail(errors.New("the sandbox was stopped"))
	for _, f := range slices.Backward(p.undo) {
		f()
	}
	p.undo = nil
}

func (p *controlPlane) startAPIServer(ctx context.Context, creds *credentials) error {
	return onFreePort(ctx, func(port int) error {
		if err := p.connect(creds, port); err != nil {
			return err
		}
		p.port = port
		return p.runAPIServer(ctx)
	})
}

func (p *controlPlane) runAPIServer(ctx context.Context) error {
	server, err := p.spawn(p.servers.APIServer, apiServerArgs(p.port))
	if err != nil {
		return err
	}
	if err := server.await(ctx, func(ctx context.Context) error { return apiServerReady(ctx, p.client) }); err != nil {
		return err
	}
	unwatch := p.watch(server)
	p.endAPIServer = func() { unwatch(); server.kill() }
	return nil
}

// connect prepares the kubeconfig and the client for an API server on port.
func (p *controlPlane) connect(creds *credentials, port int) (err error) {
	if p.kubeconfig, err = creds.kubeconfig("davit-sandbox-"+p.name, "https://"+loopback(port)); err != nil {
		return err
	}
	if p.config, err = clientcmd.RESTConfigFromKubeConfig(p.kubeconfig); err != nil {
		return err
	}
	p.config.QPS = -1
	own := rest.CopyConfig(p.config)
	own.UserAgent = "davit-sandbox"
	own.WarningHandler = rest.NoWarnings{}
	if p.client, err = kubernetes.NewForConfig(own); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(p.dir, kubeconfigFile), p.kubeconfig, 0o600)
}

func (p *controlPlane) startControllers(ctx context.Context) error {
	for path, args := range map[string][]string{
		p.servers.ControllerManager: controllerManagerArgs(),
		p.servers.Scheduler:         schedulerArgs(),
	} {
		proc, err := p.spawn(path, args)
		if err != nil {
			return err
		}
		p.watch(proc)
	}
	log, err := os.Create(filepath.Join(p.dir, "simulation.log"))
	if err != nil {
		return err
	}
	p.onStop(func() { _ = log.Close() })
	stop, err := simulation.Start(ctx, p.client, simulation.Options{Nodes: p.nodes, Log: log})
	if err != nil {
		return fmt.Errorf("start the simulation: %w", errors.Join(err, context.Cause(ctx)))
	}
	p.onStop(stop)
	return awaitUsable(ctx, p.client)
}

// spawn starts one of the cluster's programs. Of the user's environment it gets
// only what a version manager's wrapper needs, and so no proxy variables.
func (p *controlPlane) spawn(path string, args []string) (*process, error) {
	name := filepath.Base(path)
	proc, err := startProcess(command{
		name: name, path: path, args: args, dir: p.dir,
		// Collecting garbage less often trades some memory for a quicker start.
		env:     []string{"GOGC=200", "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")},
		log:     filepath.Join(p.dir, name+".log"),
		inherit: p.children,
	})
	if err != nil {
		return nil, err
	}
	p.onStop(proc.kill)
	return proc, nil
}

// watch makes the end of proc the end of the cluster.
func (p *controlPlane) watch(proc *process) (unwatch func() bool) {
	return context.AfterFunc(proc.running, func() { p.fail(context.Cause(proc.running)) })
}
