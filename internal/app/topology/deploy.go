package topology

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/home"
	"github.com/davit-io/davit/internal/app/topology/source"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/tosca"
)

// missingRecheck paces the wait for content, which its writer may be about to upload.
const missingRecheck = 5 * time.Second

func isMissing(err error) bool {
	return errors.Is(err, content.ErrMissing) || errors.Is(err, content.ErrCorrupt)
}

// ownRequest stands for one that the spec only implies. Its id is the same for a successor.
func (p *pass) ownRequest(action v1alpha1.TopologyAction) v1alpha1.TopologyRequest {
	return v1alpha1.TopologyRequest{Action: action, ID: uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, p.t.UID, action, p.status.Revision, p.t.Generation)).String()}
}

// followSpec starts the task that a new source or a deletion calls for.
func (p *pass) followSpec(ctx context.Context) error {
	if p.t.DeletionTimestamp != nil {
		if last := p.lastTask(func(*v1alpha1.Task) bool { return true }); last != nil && last.Type == v1alpha1.TaskPurge {
			return nil
		}
		return p.undeploy(p.ownRequest(v1alpha1.AskPurge))
	}
	if wanted, _ := source.Wanted(&p.t.Spec); wanted == p.status.Deployed || wanted == p.status.Declined || p.isPurged() {
		return nil
	}
	err := p.deploy(ctx, p.ownRequest(v1alpha1.AskDeploy))
	if refusal, refused := errors.AsType[refusedError](err); refused {
		p.refusal, err = refusal.error, nil
		if isMissing(p.refusal) {
			p.comeBack(missingRecheck)
		}
		if p.status.Phase == "" {
			p.setPhase(v1alpha1.TopologyInitial)
		}
	}
	return err
}

// deploy begins a revision. New inputs supersede a deployment or a scaling that runs, but no Job and no undeployment.
func (p *pass) deploy(ctx context.Context, request v1alpha1.TopologyRequest) error {
	wanted, copies := source.Wanted(&p.t.Spec)
	if other := p.running(); other != nil && (wanted == p.status.Deployed || other.Type.Custom() || other.Type.Undeploys()) {
		return p.mayRun(v1alpha1.TaskDeploy)
	}
	err := p.store.PutAll(ctx, p.t.Namespace, copies)
	if err == nil && p.status.Salt == "" {
		_, err = p.newSalt(ctx)
	}
	if kube.IsRefusal(err) {
		p.comeBack(missingRecheck)
		return refusedError{err}
	} else if err != nil {
		return err
	}
	namespace, err := p.chooseNamespace(ctx)
	if err != nil {
		return err
	}
	compiled, err := p.compiler.Compile(ctx, p.t, wanted, namespace)
	if isLasting(err) {
		return refusedError{err}
	} else if err != nil {
		return err
	}
	p.abortAll("a newer revision is being deployed")
	if p.status.Phase == "" {
		p.setPhase(v1alpha1.TopologyInitial)
	}
	p.compiled, p.uncompiled = compiled, nil
	p.status.Revision, p.status.Deployed, p.status.Namespace = p.status.Revision+1, wanted, namespace
	p.status.Declined = v1alpha1.TopologySnapshot{}
	clear(p.maskers)
	p.listNodes()
	task, err := p.begin(v1alpha1.TaskDeploy, request)
	if err != nil {
		return err
	}
	p.warnOf(task, compiled.Warnings)
	for _, node := range compiled.Nodes {
		if count := p.status.Node(node.Name).ScaledTo; count != nil && *count != node.Scaling.Replicas {
			p.say(about(task), v1alpha1.LevelWarn, "The node %s keeps the %d replicas that it was scaled to; the topology says %d", node.Name, *count, node.Scaling.Replicas)
		}
	}
	return nil
}

func (p *pass) newSalt(ctx context.Context) ([]byte, error) {
	salt := content.NewBlob([]byte(rand.Text()))
	if err := p.store.Put(ctx, p.t.Namespace, salt); err != nil {
		return nil, err
	}
	p.status.Salt = salt.Digest
	return salt.Data, nil
}

func (p *pass) chooseNamespace(ctx context.Context) (string, error) {
	if chosen := home.Chosen(p.t); chosen != "" {
		return chosen, nil
	}
	var all v1alpha1.TopologyList
	if err := p.cache.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return "", fmt.Errorf("listing the Topologies: %w", err)
	}
	// A namespace that cannot be read now is found to be another's when it is needed.
	live, _ := p.readNamespace(ctx, tosca.Namespace(p.t.ID()))
	return home.Choose(p.t, all.Items, live), nil
}

// listNodes makes the status have the nodes of a new revision. Those that it had keep their state and their scale.
func (p *pass) listNodes() {
	nodes := make([]v1alpha1.TopologyNode, len(p.compiled.Nodes))
	for i, node := range p.compiled.Nodes {
		nodes[i] = *cmp.Or(p.status.Node(node.Name), &v1alpha1.TopologyNode{Name: node.Name, State: "initial"})
		if nodes[i].Message = ""; node.Scaling == nil {
			nodes[i].ScaledTo = nil
		}
		nodes[i].Instances = instancesOf(node, &nodes[i])
	}
	slices.SortFunc(nodes, func(a, b v1alpha1.TopologyNode) int { return cmp.Compare(a.Name, b.Name) })
	p.status.Nodes = nodes
}

func instancesOf(node *tosca.Node, state *v1alpha1.TopologyNode) int32 {
	if node.Scaling == nil || !node.Scaling.PerInstance {
		return 1
	}
	return *cmp.Or(state.ScaledTo, &node.Scaling.Replicas)
}

// replicasOf is the count that a change starts from.
func (p *pass) replicasOf(node *tosca.Node) int32 {
	state := p.status.Node(node.Name)
	return *cmp.Or(state.Replicas, state.ScaledTo, &node.Scaling.Replicas)
}

func timeoutOf(limit *metav1.Duration) time.Duration { return v1alpha1.TimeoutOrDefault(limit) }
