package topology

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/tosca"
)

// staleRecheck is for a watch that may have fired already.
const staleRecheck = 250 * time.Millisecond

// workloadOf is zero for a node whose manifest is faulty, which no step uses.
func workloadOf(node *tosca.Node) tosca.ObjectRef {
	if len(node.Objects) == 0 {
		return tosca.ObjectRef{}
	}
	return node.Objects[len(node.Objects)-1]
}

// apply renders a node once for a step, and waits until its objects are ready.
func (s *step) apply(ctx context.Context, node *tosca.Node) error {
	inst := s.members[node.Name]
	if inst == nil || inst.Spec.Requests.Retry != s.token() && inst.DeletionTimestamp == nil {
		if err := s.write(ctx, node); err != nil {
			return err
		}
	}
	s.state().Instance = s.members[node.Name].Name
	return s.awaitReady(ctx, node)
}

func (s *step) write(ctx context.Context, node *tosca.Node) error {
	if err := s.prepare(ctx, node); err != nil {
		return err
	}
	// The Secrets may have changed, or become readable.
	delete(s.maskers, node.Name)
	objects, err := s.render(ctx, node.Name, func(live tosca.Live) (tosca.Rendering, error) { return s.compiled.Render(node.Name, live) })
	if err != nil {
		return err
	}
	if err := s.restore(ctx, node, objects); err != nil {
		return err
	}
	return s.deployObjects(ctx, node.Name, node.Namespace, s.token(), objects, func(inst *v1alpha1.Instance) {
		if count := s.state().ScaledTo; count != nil {
			member.Scale(inst, workloadOf(node), *count, "scaled")
		}
	})
}

// restore marks each object of a deployed node that someone has deleted. Without a difference, its Instance would make no revision.
func (s *step) restore(ctx context.Context, node *tosca.Node, objects []*unstructured.Unstructured) error {
	inst := s.members[node.Name]
	if inst == nil || inst.Status.Revision == 0 {
		return nil
	}
	target, err := s.reach(ctx, node.Namespace)
	if err != nil {
		return err
	}
	api, err := target.Cluster.API(ctx)
	if err != nil {
		return err
	}
	for _, object := range objects {
		ref := v1alpha1.ObjectRef{Group: object.GroupVersionKind().Group, Kind: object.GetKind(), Namespace: node.Namespace, Name: object.GetName()}
		at, unknown := api.Locate(ref, "")
		if unknown != nil || kube.Jobs.Has(ref) {
			continue
		}
		switch live, err := target.Cluster.GetMetadata(ctx, at); {
		case err != nil:
			return err
		case live == nil:
			object.SetAnnotations(apply.With(object.GetAnnotations(), map[string]string{"davit.io/restored": s.token()}))
		}
	}
	return nil
}

// awaitReady relays what a workload's pods show meanwhile.
func (s *step) awaitReady(ctx context.Context, node *tosca.Node) error {
	err := outcome(s.members[node.Name])
	waiting, waits := errors.AsType[waitError](err)
	if err == nil {
		return s.reread(ctx, node, true)
	}
	if node.Scaling == nil || waits && !s.isSurveyDue() {
		return s.keepMessage(err)
	}
	if s.reread(ctx, node, false) != nil || s.objects[workloadOf(node)] == nil {
		return err
	}
	if worst := s.observe(ctx, node, s.objects[workloadOf(node)].GetUID()).worst; worst != nil && waits {
		if inst := s.members[node.Name]; worst.Hopeless && inst.Status.ObservedGeneration == inst.Generation && isCurrent(s.objects[workloadOf(node)]) {
			return fail("%s", blamePod(worst.Name, worst.Container, worst.Reason, nil))
		}
		waiting.error = errors.New(blamePod(worst.Name, worst.Container, worst.Reason, nil))
		return waiting
	}
	return err
}

// keepMessage has a wait say what the last look at the pods has found, until the next.
func (s *step) keepMessage(err error) error {
	if waiting, waits := errors.AsType[waitError](err); waits && s.node().Scaling != nil && s.state().Message != "" && s.age() > firstSurvey {
		waiting.error = errors.New(s.state().Message)
		return waiting
	}
	return err
}

func (s *step) delete(ctx context.Context, node *tosca.Node) error {
	state := s.state()
	if state.Job != nil {
		state.Job.Over = true
	}
	if err := s.remove(ctx, node.Name); err != nil {
		return err
	}
	state.Instance = ""
	delete(s.members, node.Name)
	return nil
}

// scale changes nothing but the count.
func (s *step) scale(ctx context.Context, node *tosca.Node, action tosca.Action) error {
	run, inst := s.run(), s.members[node.Name]
	if inst == nil || inst.DeletionTimestamp != nil {
		return fail("it is not deployed, so it cannot be scaled")
	}
	key := fmt.Sprint(run.Name, " ", run.Activity)
	count, decided := s.task.Counts[key]
	if !decided {
		if count = action.Replicas; action.Relative {
			var err error
			if count, err = node.Scaling.Add(s.replicasOf(node), count); err != nil {
				return failedError{err}
			}
		}
		if s.task.Counts == nil {
			s.task.Counts = map[string]int32{}
		}
		s.task.Counts[key] = count
		return waitError{errors.New("about to scale"), true}
	}
	s.state().ScaledTo = &count
	if inst.Spec.Requests.Retry != s.token() {
		if err := s.change(ctx, node.Name, nil, func(inst *v1alpha1.Instance) {
			member.Deploy(inst, s.t, inst.Spec.Chart.Content, inst.Spec.TargetNamespace)
			member.Scale(inst, workloadOf(node), count, s.token())
			inst.Spec.IgnoreFields, inst.Spec.Requests.Retry = member.AllButReplicas, s.token()
		}); err != nil {
			return err
		}
	}
	if err := s.awaitReady(ctx, node); err != nil {
		return err
	}
	if live := replicasIn(s.objects[workloadOf(node)]); live != nil && *live != count {
		s.state().ScaledTo = nil
		return fail("its count stays %d, as an autoscaler owns it", *live)
	}
	s.resize(node)
	return nil
}

// resize tells of the instances that a scaling has added or removed.
func (s *step) resize(node *tosca.Node) {
	state, subject := s.state(), about(s.task)
	was := state.Instances
	state.Instances = instancesOf(node, state)
	subject.Node, subject.First, subject.Count = node.Name, min(was, state.Instances), max(was, state.Instances)-min(was, state.Instances)
	if state.State == errorState {
		s.setState(s.task, node.Name, "started")
	}
	if state.Instances > was {
		s.announce(subject, v1alpha1.EventNode, state.State)
	} else if state.Instances < was {
		s.announce(subject, v1alpha1.EventNode, "deleted")
	}
}
