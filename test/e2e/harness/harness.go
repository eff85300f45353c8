// Package harness runs davit's operator against a sandbox or a named cluster, one namespace for each test.
//
// An [Env] is a namespace with clients. Its operator watches that namespace alone, so tests
// run side by side and each may cut its own operator off. Methods fail the test instead of
// returning errors, and a failed test prints what was in its namespace.
package harness

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/node/rotation"
	"github.com/davit-io/davit/internal/operator"
	"github.com/davit-io/davit/internal/operator/admission"
	"github.com/davit-io/davit/internal/operator/crds"
	"github.com/davit-io/davit/internal/operator/version"
	"github.com/davit-io/davit/internal/render"
	"github.com/davit-io/davit/internal/sandbox"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/test/e2e/harness/guest"
)

const (
	// patience is reached only by a test that fails, so it allows for a very busy machine.
	patience = 3 * time.Minute
	// defaultParallel is far above the number of processors, as tests mostly wait for the Job controller.
	defaultParallel = 16
)

var (
	// renderer serves every operator, which spares each the start of a worker.
	renderer *render.Pool

	shared, forNodes struct {
		sync.Mutex
		*Cluster
	}
)

// Main runs a package's tests and returns the exit code. TestMain must call render.ServeIfWorker first.
func Main(m *testing.M) int {
	if err := flag.Set("test.parallel", strconv.Itoa(defaultParallel)); err != nil {
		panic(err)
	}
	flag.Parse()
	// What an operator logs is kept with its test.
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	// Whatever uses the AWS SDK, here or in a child, finds nothing but loopback.
	autoscaling.Confine()

	renderer = render.NewPool(render.PoolOptions{Timeout: patience})
	defer renderer.Close()
	defer removeBinary()
	defer stopEdges()
	defer func() {
		if forNodes.Cluster != nil {
			forNodes.Stop()
		}
	}()
	code := sandboxtest.Main(m)
	if err := endStay(); err != nil {
		fmt.Fprintln(os.Stderr, "cleaning the named cluster:", err)
		return 1
	}
	return code
}

// A Cluster is a sandbox, or the named cluster, with clients.
type Cluster struct {
	// Sandbox is nil for the named cluster.
	*sandbox.Sandbox
	// Client reads from the server, never from a cache.
	Client    client.WithWatch
	Clientset kubernetes.Interface

	// installServices acts once.
	installServices func() error
	account         *operatorAccount
	stay            *guest.Stay
}

// An Env is one test's namespace.
type Env struct {
	*Cluster
	Namespace string
	// Nodes enables that module in the operators that run in this process.
	Nodes *rotation.Options
	// Services does that for the backing services; see [Env.EnableServices].
	Services *operator.ServiceOptions
	// TOSCA does that for Topologies; see [Env.EnableTOSCA].
	TOSCA bool
	// OperatorEnv are further variables for those that are processes.
	OperatorEnv []string
	// ProgramEnv are variables for davit's commands, helm and kubectl.
	ProgramEnv []string

	t     testing.TB
	logs  *logBuffer
	edges map[int]*Edge
	// shard names the operators that run in this process; see [Env.StartShard].
	shard string
}

// New returns a new namespace in the package's shared sandbox, or in the named cluster. No operator runs yet.
func New(t testing.TB) *Env {
	t.Helper()
	return sharedCluster(t).NewEnv(t)
}

func sharedCluster(t testing.TB) *Cluster {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	switch {
	case shared.Cluster != nil:
	case namedKubeconfig != "":
		shared.Cluster = namedCluster(t)
	default:
		shared.Cluster = connectHub(t, sandboxtest.Shared(t))
	}
	return shared.Cluster
}

// NewForNodes is New in another shared sandbox, where tests may add Nodes. In the first, those would get other tests' DaemonSets.
func NewForNodes(t testing.TB) *Env {
	t.Helper()
	return nodesCluster(t).NewEnv(t)
}

func nodesCluster(t testing.TB) *Cluster {
	t.Helper()
	NeedsSandbox(t, "simulated Nodes and a simulated cloud")
	forNodes.Lock()
	defer forNodes.Unlock()
	if forNodes.Cluster == nil {
		s, err := sandbox.Start(context.Background(), sandbox.Options{Nodes: 1})
		check(t, err)
		forNodes.Cluster = connectHub(t, s)
		check(t, crds.InstallGroups(t.Context(), s.RESTConfig(), upgrademgr.GroupVersion.Group))
	}
	return forNodes.Cluster
}

// NewCluster starts a sandbox for a test that would disturb others, such as one that registers a webhook or an APIService.
func NewCluster(t testing.TB) *Cluster {
	t.Helper()
	return connectHub(t, ownSandbox(t))
}

// NewBareCluster is NewCluster with nothing of davit's in it. Its operators have the account of the chart that the test installs.
func NewBareCluster(t testing.TB) *Cluster {
	t.Helper()
	c := connect(t, ownSandbox(t))
	c.account.ownChart = true
	return c
}

func ownSandbox(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	NeedsSandbox(t, "a sandbox of its own")
	return sandboxtest.New(t, sandbox.Options{})
}

func connectHub(t testing.TB, s *sandbox.Sandbox) *Cluster {
	t.Helper()
	return connect(t, s).withDavit(t)
}

func (c *Cluster) withDavit(t testing.TB) *Cluster {
	t.Helper()
	check(t, admission.Install(t.Context(), c.Clientset))
	check(t, crds.Install(t.Context(), c.RESTConfig()))
	return c
}

// Connect gives the clients of a sandbox, and installs nothing of davit's.
func Connect(t testing.TB, s *sandbox.Sandbox) *Cluster {
	t.Helper()
	NeedsSandbox(t, "a sandbox of its own")
	return connect(t, s)
}

func connect(t testing.TB, s *sandbox.Sandbox) *Cluster {
	t.Helper()
	return (&Cluster{Sandbox: s}).dial(t)
}

func (c *Cluster) dial(t testing.TB) *Cluster {
	t.Helper()
	config := c.RESTConfig()
	config.WarningHandler = rest.NoWarnings{}
	scheme := runtime.NewScheme()
	check(t, errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), upgrademgr.AddToScheme(scheme), services.AddToScheme(scheme)))
	var err error
	c.Client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	check(t, err)
	c.Clientset, err = kubernetes.NewForConfig(config)
	check(t, err)
	c.account, c.installServices = &operatorAccount{}, sync.OnceValue(func() error {
		ctx := context.Background()
		return errors.Join(admission.InstallServices(ctx, c.Clientset, version.Own()), crds.InstallGroups(ctx, c.RESTConfig(), services.GroupVersion.Group))
	})
	return c
}

// NewEnv returns a new namespace once pods can be created in it. It goes with the sandbox, or on the named cluster with the test.
func (c *Cluster) NewEnv(t testing.TB) *Env {
	t.Helper()
	prefix := "test"
	if c.stay != nil {
		prefix = guest.Word
	}
	return c.NewEnvNamed(t, prefix+"-"+rand.String(8))
}

// NewEnvNamed is NewEnv for a test that must choose the name.
func (c *Cluster) NewEnvNamed(t testing.TB, namespace string) *Env {
	t.Helper()
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	check(t, c.Client.Create(t.Context(), ns))
	e := &Env{Cluster: c, Namespace: ns.Name, t: t, logs: &logBuffer{}, edges: map[int]*Edge{}}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(e.dump())
		}
		if c.stay != nil {
			c.vacate(namespace)
		}
	})
	e.Eventually("the default ServiceAccount", func() bool { return e.Exists("default", &corev1.ServiceAccount{}) })
	return e
}

// EnableServices sets Services, and gives the sandbox that module's kinds and policy, so that objects can come before an operator.
func (e *Env) EnableServices(options operator.ServiceOptions) {
	e.t.Helper()
	check(e.t, e.installServices())
	e.Services = &options
}

// EnableTOSCA sets TOSCA, and gives the sandbox that module's kind.
func (e *Env) EnableTOSCA() {
	e.t.Helper()
	check(e.t, crds.InstallGroups(e.t.Context(), e.RESTConfig(), v1alpha1.TopologyCRD))
	e.TOSCA = true
}

// With returns the same namespace for use in a subtest.
func (e *Env) With(t testing.TB) *Env {
	sub := *e
	sub.t = t
	return &sub
}

// In returns another namespace of the same cluster, which need not exist.
func (e *Env) In(namespace string) *Env {
	other := *e
	other.Namespace = namespace
	return &other
}

func (e *Env) store() *content.Store { return content.NewStore(e.Client) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
