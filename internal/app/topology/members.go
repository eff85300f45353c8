package topology

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
)

func (p *pass) addMember(inst *v1alpha1.Instance) {
	// Only an administrator can set the label, or a Rollout, which sets its own too.
	if node := inst.Annotations[member.NodeAnnotation]; inst.Name == member.Name(p.t, node) && inst.Labels[v1alpha1.RolloutLabel] == "" {
		p.members[node] = inst
	}
}

// A memberState is how an Instance stands with its present spec.
type memberState struct {
	ready, stalled bool
	// held means that it is not at work.
	held    bool
	message string
}

func stateOf(inst *v1alpha1.Instance) memberState {
	ready := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || ready.ObservedGeneration != inst.Generation {
		return memberState{message: "about to start"}
	}
	state := memberState{ready: ready.Status == metav1.ConditionTrue, stalled: meta.IsStatusConditionTrue(inst.Status.Conditions, v1alpha1.ConditionStalled), message: ready.Message}
	state.held = ready.Reason != v1alpha1.ReasonProgressing
	if op := inst.Status.Operation; !state.held && op != nil && len(op.Waiting) > 0 {
		state.message = fmt.Sprintf("%s: %s", op.Waiting[0].ObjectRef, op.Waiting[0].Message)
	}
	if failure := inst.Status.Failure; failure != nil && state.stalled {
		state.message = explain(&failure.Cause)
	}
	return state
}

// explain leaves out an Instance's advice, which names commands that are not for a Topology's.
func explain(cause *v1alpha1.Cause) string {
	text := apply.WithoutAdvice(cause.Message)
	for _, object := range cause.Objects {
		if object.Pod != "" {
			return text + "; " + blamePod(object.Pod, object.Container, object.Reason, object.Logs)
		}
	}
	if len(cause.Objects) > 0 && cause.Objects[0].Reason != "" {
		text += ": " + cause.Objects[0].Reason
	}
	return text
}

func blamePod(pod, container, reason string, logs []string) string {
	const lines = 5
	text := "pod " + pod
	if container != "" {
		text += ", container " + container
	}
	if text += ": " + reason; len(logs) > 0 {
		text += "; its last lines: " + strings.Join(logs[max(len(logs)-lines, 0):], " | ")
	}
	return text
}

func isLeftOver(inst *v1alpha1.Instance) bool {
	return inst.Status.Failure != nil && inst.Status.Failure.Reason == v1alpha1.ReasonReleaseExists
}

// outcome is nil once an Instance is ready.
func outcome(inst *v1alpha1.Instance) error {
	switch state := stateOf(inst); {
	case inst.DeletionTimestamp != nil:
		return wait("its Instance %s is being deleted: %s", inst.Name, state.message)
	case state.ready:
		return nil
	case state.stalled && (inst.Spec.Adopt || !isLeftOver(inst)):
		return fail("%s", state.message)
	default:
		// An Instance's own deadline stops while its cluster is away.
		return waitError{errors.New(state.message), !state.held}
	}
}

// syncPolicies gives the Instances the account and the timeouts of the spec, which make no revision.
// One that finds a release of its name adopts it: by that name, it is what this Topology's namesake has let go.
func (p *pass) syncPolicies(ctx context.Context) (errs error) {
	owners := member.Owners(p.t)
	for node, inst := range p.members {
		wanted := inst.Spec
		wanted.Adopt = wanted.Adopt || isLeftOver(inst)
		if p.running() == nil {
			// Those are only for the time of a scaling.
			wanted.IgnoreFields = nil
		}
		if member.SetPolicies(&wanted, p.t); !equality.Semantic.DeepEqual(wanted, inst.Spec) || len(inst.OwnerReferences) != len(owners) && p.t.DeletionTimestamp == nil {
			errs = errors.Join(errs, ignoreWait(p.change(ctx, node, nil, func(inst *v1alpha1.Instance) { inst.Spec, inst.OwnerReferences = wanted, owners })))
		}
	}
	return errs
}

// change writes a node's Instance as it was seen, or a new one. The pass then goes by the result.
func (p *pass) change(ctx context.Context, node string, blobs []content.Blob, edit func(*v1alpha1.Instance)) error {
	inst := p.members[node].DeepCopy()
	if inst == nil {
		inst = member.New(p.t, node)
	}
	edit(inst)
	err := p.store.Refer(ctx, p.t.Namespace, blobs, func() error {
		if inst.UID == "" {
			return p.hub.Create(ctx, inst)
		}
		return p.hub.Update(ctx, inst)
	})
	switch {
	case err == nil:
		p.members[node] = inst
		return nil
	case kube.IsRace(err), apierrors.IsNotFound(err):
		// The cache is behind, or the name is another's, which the deadline will tell.
		p.comeBack(staleRecheck)
		return wait("waiting for the Instance %s", inst.Name)
	}
	return fmt.Errorf("writing the Instance %s: %w", inst.Name, err)
}

// deployObjects has a node's Instance deploy objects, and marks it with a token.
func (p *pass) deployObjects(ctx context.Context, node, namespace, token string, objects []*unstructured.Unstructured, more func(*v1alpha1.Instance)) error {
	salt, err := p.store.Get(ctx, p.t.Namespace, p.status.Salt)
	if isMissing(err) {
		// A new salt only costs each node a revision that changes nothing.
		salt, err = p.newSalt(ctx)
	}
	if err != nil {
		return err
	}
	chart, err := member.Chart(objects, salt)
	if err != nil {
		return failedError{err}
	}
	return p.change(ctx, node, []content.Blob{chart}, func(inst *v1alpha1.Instance) {
		member.Deploy(inst, p.t, chart.Digest, namespace)
		inst.Spec.Requests.Retry = token
		more(inst)
	})
}

// remove deletes a node's Instance, and is nil once that is gone.
func (p *pass) remove(ctx context.Context, node string) error {
	inst := p.members[node]
	if inst == nil {
		inst = &v1alpha1.Instance{}
		if err := p.hub.Get(ctx, client.ObjectKey{Namespace: p.t.Namespace, Name: member.Name(p.t, node)}, inst); err != nil || inst.Labels[v1alpha1.TopologyLabel] != p.t.Name {
			return client.IgnoreNotFound(err)
		}
		if err := p.confirm(ctx); err != nil {
			return err
		}
	}
	if inst.DeletionTimestamp == nil {
		// The version keeps a deposed leader from deleting what a successor has deployed again.
		err := p.hub.Delete(ctx, inst.DeepCopy(), client.Preconditions{UID: &inst.UID, ResourceVersion: &inst.ResourceVersion})
		if apierrors.IsConflict(err) {
			p.comeBack(staleRecheck)
		} else if err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	switch state, op := stateOf(inst), inst.Status.Operation; {
	case inst.DeletionTimestamp == nil:
	case state.held:
		return wait("%s", state.message)
	case op != nil && op.Action == v1alpha1.ActionUninstall && len(op.Waiting) > 0:
		return wait("%s: %s", op.Waiting[0].ObjectRef, op.Waiting[0].Message)
	}
	return wait("its objects are being deleted")
}
