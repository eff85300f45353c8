package topology

import (
	"context"
	"fmt"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/home"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/tosca"
)

// revisionAnnotation has the revision whose shared objects an Instance has.
const revisionAnnotation = "davit.io/topology-revision"

// readNamespace is nil if there is none.
func (p *pass) readNamespace(ctx context.Context, name string) (*metav1.PartialObjectMetadata, error) {
	target, err := p.reach(ctx, name)
	if err != nil {
		return nil, err
	}
	return target.Cluster.GetMetadata(ctx, kube.Namespaces.Address("", "", name))
}

// prepare sees to what a node needs before its own objects.
func (s *step) prepare(ctx context.Context, node *tosca.Node) error {
	// An Instance would create it. One that may not see it may not create it either.
	if node.NamedNamespace && !s.namespaces[node.Namespace] {
		if live, err := s.readNamespace(ctx, node.Namespace); err == nil && live == nil {
			return fail("the namespace %s does not exist, and one that the topology names is never created", node.Namespace)
		} else if err != nil && !apierrors.IsForbidden(err) {
			return err
		}
		s.namespaces[node.Namespace] = true
	}
	if node.NamedNamespace && !node.UsesShared {
		return nil
	}
	if s.shared == nil {
		s.shared = new(s.share(ctx, fmt.Sprint(s.task.ID, "-", s.task.Attempt)))
	}
	return *s.shared
}

// share has the default namespace and the pull secrets deployed, once for a revision, and again for a task that finds them failed.
func (p *pass) share(ctx context.Context, token string) error {
	inst, revision := p.members[member.Shared], strconv.Itoa(p.status.Revision)
	if inst != nil {
		current := inst.Annotations[revisionAnnotation] == revision && !inst.Spec.DeleteNamespace
		if inst.DeletionTimestamp != nil || current && (!stateOf(inst).stalled || inst.Spec.Requests.Retry == token) {
			return outcome(inst)
		}
	}
	objects, err := p.render(ctx, member.Shared, p.compiled.RenderShared)
	if err != nil {
		return err
	}
	owns, err := p.mayOwnNamespace(ctx, inst)
	if owns {
		objects = append(objects, member.Namespace(p.t))
	}
	if err != nil || len(objects) == 0 && inst == nil {
		return err
	}
	err = p.deployObjects(ctx, member.Shared, p.status.Namespace, token, objects, func(inst *v1alpha1.Instance) {
		inst.Spec.DeleteInForeground = false
		if inst.Annotations[revisionAnnotation] = revision; owns {
			inst.Annotations[member.OwnerAnnotation] = member.Owner(p.t)
		}
	})
	if err != nil {
		return err
	}
	return outcome(p.members[member.Shared])
}

// mayOwnNamespace is true if the default namespace is missing, or was created for this Topology.
func (p *pass) mayOwnNamespace(ctx context.Context, inst *v1alpha1.Instance) (bool, error) {
	if inst != nil && inst.Annotations[member.OwnerAnnotation] != "" {
		return true, nil
	}
	switch live, err := p.readNamespace(ctx, p.status.Namespace); {
	case apierrors.IsForbidden(err):
		return false, nil
	case err != nil || live == nil:
		return err == nil, err
	case live.DeletionTimestamp != nil:
		p.comeBack(4 * staleRecheck)
		return false, wait("the namespace %s is still being deleted", live.Name)
	default:
		return live.Annotations[member.OwnerAnnotation] == member.Owner(p.t), nil
	}
}

// unshare removes what the nodes have shared, once they are gone. The namespace is kept until this very moment.
func (p *pass) unshare(ctx context.Context, task *v1alpha1.Task) error {
	inst := p.members[member.Shared]
	if inst != nil && inst.DeletionTimestamp == nil && inst.Annotations[member.OwnerAnnotation] != "" && !inst.Spec.DeleteNamespace {
		why, err := p.whyKeepNamespace(ctx)
		if err == nil && why == "" {
			err = p.change(ctx, member.Shared, nil, func(inst *v1alpha1.Instance) { inst.Spec.DeleteNamespace = true })
		}
		if err != nil {
			return err
		}
		if why != "" {
			p.say(about(task), v1alpha1.LevelWarn, "The namespace %s stays: %s", p.status.Namespace, why)
		}
	}
	return p.remove(ctx, member.Shared)
}

// whyKeepNamespace is empty if deleting the default namespace destroys nothing that is to survive.
func (p *pass) whyKeepNamespace(ctx context.Context) (string, error) {
	name := p.status.Namespace
	if live, err := p.readNamespace(ctx, name); err != nil {
		return "", err
	} else if live == nil || live.DeletionTimestamp != nil {
		return "", nil
	}
	target, err := p.reach(ctx, name)
	if err != nil {
		return "", err
	}
	claims, err := target.Cluster.Clientset.CoreV1().PersistentVolumeClaims(name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", fmt.Errorf("looking for claims in the namespace %s: %w", name, err)
	}
	var all v1alpha1.InstanceList
	if err := p.hub.List(ctx, &all); err != nil {
		return "", fmt.Errorf("looking for releases in the namespace %s: %w", name, err)
	}
	// The nodes' objects are gone by now.
	return home.WhyKeep(p.t, claims.Items, all.Items, func(ref v1alpha1.ObjectRef) bool {
		if !kube.StatefulSets.Has(ref) {
			return false
		}
		live, err := target.Cluster.GetMetadata(ctx, kube.StatefulSets.Address("", name, ref.Name))
		return err == nil && live == nil
	}), nil
}
