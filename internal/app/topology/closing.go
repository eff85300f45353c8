package topology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/chronicle"
	"github.com/davit-io/davit/internal/app/topology/flow"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/kube"
)

// close removes what a task's steps have left.
func (p *pass) close(ctx context.Context, task *v1alpha1.Task) error {
	switch {
	case task.Type.Undeploys() && !flow.Stopped(task) && task.Error != "":
		// What a step could not delete would hold the namespace too.
		return ignoreWait(p.removeNodes(ctx, func(string) bool { return true }))
	case task.Type.Undeploys() && !flow.Stopped(task):
		return p.clear(ctx, task)
	case task.Type == v1alpha1.TaskDeploy && flow.Result(task) == v1alpha1.TaskDone:
		return p.removeNodes(ctx, func(name string) bool {
			node := p.compiled.Node(name)
			return node == nil || len(node.Objects) == 0
		})
	}
	for i := range p.status.Nodes {
		if node := &p.status.Nodes[i]; node.Job != nil && node.Job.Over && p.hasRun(node) {
			return wait("the Job %s is being deleted", node.Job.Name)
		}
	}
	return nil
}

func ignoreWait(err error) error {
	if _, waits := errors.AsType[waitError](err); waits {
		return nil
	}
	return err
}

// removeNodes deletes the Instances of some nodes side by side.
func (p *pass) removeNodes(ctx context.Context, doomed func(node string) bool) (first error) {
	for _, node := range slices.Sorted(maps.Keys(p.members)) {
		if node != member.Shared && doomed(node) {
			if err := p.remove(ctx, node); err != nil {
				first = cmp.Or(first, fmt.Errorf("node %s: %w", node, err))
			}
		}
	}
	return first
}

// clear removes all. The cache cannot tell that there is nothing.
func (p *pass) clear(ctx context.Context, task *v1alpha1.Task) error {
	if err := p.removeNodes(ctx, func(string) bool { return true }); err != nil {
		return err
	}
	if err := p.listMembers(ctx); err != nil {
		return err
	}
	if err := p.removeNodes(ctx, func(string) bool { return true }); err != nil {
		return err
	}
	if err := p.unshare(ctx, task); err != nil {
		return fmt.Errorf("namespace %s: %w", p.status.Namespace, err)
	}
	return nil
}

// listMembers adds the Instances that the cache does not have yet.
func (p *pass) listMembers(ctx context.Context) error {
	var live v1alpha1.InstanceList
	if err := p.hub.List(ctx, &live, client.InNamespace(p.t.Namespace), client.MatchingLabels{v1alpha1.TopologyLabel: p.t.Name}); err != nil {
		return fmt.Errorf("listing its Instances: %w", err)
	}
	if err := p.confirm(ctx); err != nil {
		return err
	}
	for i := range live.Items {
		if p.members[live.Items[i].Annotations[member.NodeAnnotation]] == nil {
			p.addMember(&live.Items[i])
		}
	}
	return nil
}

// clearLeftovers goes on with a deletion whose task has given up, and collects what a deposed leader has created late.
func (p *pass) clearLeftovers(ctx context.Context) {
	deleted := p.t.DeletionTimestamp != nil && p.status.Phase == v1alpha1.TopologyUndeployFailed
	if p.running() != nil || !deleted && (p.status.Phase != v1alpha1.TopologyUndeployed || len(p.members) == 0) {
		return
	}
	err := p.clear(ctx, &p.status.Tasks[len(p.status.Tasks)-1])
	if _, failed := errors.AsType[failedError](err); err == nil && deleted {
		p.setPhase(v1alpha1.TopologyPurging)
	} else if !failed {
		p.passing = errors.Join(p.passing, ignoreWait(err))
	}
}

func (p *pass) isPurged() bool { return p.status.Phase == v1alpha1.TopologyPurging }

// depart lets a Topology go that is purged, or whose objects are to stay.
func (p *pass) depart(ctx context.Context) (gone bool, err error) {
	deleted := p.t.DeletionTimestamp != nil
	switch {
	case deleted && !controllerutil.ContainsFinalizer(p.t, v1alpha1.TopologyFinalizer):
		return true, nil
	case p.isPurged() && !deleted:
		return true, client.IgnoreNotFound(p.hub.Delete(ctx, p.t, client.Preconditions{UID: &p.t.UID}))
	case !deleted:
		return false, nil
	case !p.isPurged():
		if orphans, err := p.orphans(ctx); !orphans {
			return false, err
		}
		if err := p.orphan(ctx); err != nil {
			return true, ignoreWait(err)
		}
	}
	last := v1alpha1.LogEntry{Time: metav1.NowMicro(), Kind: v1alpha1.EventDeployment, Text: strings.ToLower(string(v1alpha1.TopologyPurged))}
	if _, err := chronicle.Write(ctx, p.hub, p.t, "last", chronicle.Page{Entries: []v1alpha1.LogEntry{last}}); err != nil {
		return true, err
	}
	return true, p.hold(ctx, false)
}

// orphans reports whether a deleted Topology's objects are to stay: whoever deletes its CRD or its namespace has not asked for them to go.
func (p *pass) orphans(ctx context.Context) (bool, error) {
	if policy := p.t.Spec.DeletionPolicy; policy != "" {
		return policy == v1alpha1.DeletionOrphan, nil
	}
	hub := p.fleet.Hub.Cluster
	if deleted, err := hub.IsDeleted(ctx, kube.Namespaces, p.t.Namespace); deleted || err != nil {
		return deleted, err
	}
	return hub.IsDeleted(ctx, kube.CRDs, v1alpha1.TopologyCRD)
}

// orphan has each Instance leave a plain Helm release when it goes with the Topology.
func (p *pass) orphan(ctx context.Context) error {
	if err := p.listMembers(ctx); err != nil {
		return err
	}
	for node, inst := range p.members {
		if inst.Spec.DeletionPolicy != v1alpha1.DeletionOrphan {
			if err := p.change(ctx, node, nil, func(inst *v1alpha1.Instance) { inst.Spec.DeletionPolicy = v1alpha1.DeletionOrphan }); err != nil {
				return err
			}
		}
		if err := p.hub.Delete(ctx, inst.DeepCopy(), client.Preconditions{UID: &inst.UID}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
