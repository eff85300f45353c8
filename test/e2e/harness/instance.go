package harness

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// Submit creates an Instance, as kubectl would, and does not wait.
func (e *Env) Submit(name string, spec v1alpha1.InstanceSpec) {
	e.t.Helper()
	e.Create(&v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec})
}

// Change changes an Instance's spec, and does not wait.
func (e *Env) Change(name string, change func(*v1alpha1.InstanceSpec)) {
	e.t.Helper()
	inst := &v1alpha1.Instance{}
	e.Patch(name, inst, func() { change(&inst.Spec) })
}

// Delete deletes an Instance, and does not wait.
func (e *Env) Delete(name string) {
	e.t.Helper()
	check(e.t, e.Client.Delete(e.t.Context(), &v1alpha1.Instance{ObjectMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: name}}))
}

// Instance reads an Instance.
func (e *Env) Instance(name string) *v1alpha1.Instance {
	e.t.Helper()
	inst := &v1alpha1.Instance{}
	e.Get(name, inst)
	return inst
}

// IsReady reports whether the current generation is in force and no operation runs.
func IsReady(inst *v1alpha1.Instance) bool { return rests(inst, v1alpha1.ConditionReady) }

// IsStalled reports whether the current generation has failed and no operation runs, not even a rollback.
func IsStalled(inst *v1alpha1.Instance) bool { return rests(inst, v1alpha1.ConditionStalled) }

func rests(inst *v1alpha1.Instance, condition string) bool {
	return inst != nil && inst.Status.ObservedGeneration == inst.Generation && inst.Status.Operation == nil &&
		meta.IsStatusConditionTrue(inst.Status.Conditions, condition)
}

// WaitSettled waits until an Instance is ready or stalled.
func (e *Env) WaitSettled(name string) *v1alpha1.Instance {
	e.t.Helper()
	return e.WaitFor(name, "be ready or stalled", func(inst *v1alpha1.Instance) bool { return IsReady(inst) || IsStalled(inst) })
}

// WaitReady waits until an Instance is ready. It fails at once if the Instance stalls.
func (e *Env) WaitReady(name string) *v1alpha1.Instance {
	e.t.Helper()
	inst := e.WaitSettled(name)
	if !IsReady(inst) {
		e.t.Fatalf("Instance %s stalled: %s", name, meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionStalled).Message)
	}
	return inst
}

// WaitStalled waits until an Instance is stalled. It fails at once if the Instance becomes ready.
func (e *Env) WaitStalled(name string) *v1alpha1.Instance {
	e.t.Helper()
	inst := e.WaitSettled(name)
	if !IsStalled(inst) {
		e.t.Fatalf("Instance %s is ready, and should have stalled", name)
	}
	return inst
}

// WaitFor waits until an Instance exists and done returns true. What completes "waited for Instance NAME to …".
func (e *Env) WaitFor(name, what string, done func(*v1alpha1.Instance) bool) *v1alpha1.Instance {
	e.t.Helper()
	return e.wait(name, what, func(inst *v1alpha1.Instance) bool { return inst != nil && done(inst) })
}

// WaitGone waits until an Instance does not exist.
func (e *Env) WaitGone(name string) {
	e.t.Helper()
	e.wait(name, "go", func(inst *v1alpha1.Instance) bool { return inst == nil })
}

func (e *Env) wait(name, what string, done func(*v1alpha1.Instance) bool) *v1alpha1.Instance {
	e.t.Helper()
	inst, err := e.Follow(e.t.Context(), name, done)
	if err != nil {
		e.t.Fatalf("waited for Instance %s to %s: %v", name, what, err)
	}
	return inst
}

// Follow shows done each state of an Instance, and nil while there is none, until it returns true or ctx ends.
func (e *Env) Follow(ctx context.Context, name string, done func(*v1alpha1.Instance) bool) (*v1alpha1.Instance, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("gave up after %s", patience))
	defer cancel()
	options := client.ListOptions{Namespace: e.Namespace, FieldSelector: fields.OneTermEqualSelector("metadata.name", name)}
	for ctx.Err() == nil {
		var list v1alpha1.InstanceList
		if err := e.Client.List(ctx, &list, &options); err != nil {
			return nil, err
		}
		var inst *v1alpha1.Instance
		if len(list.Items) > 0 {
			inst = &list.Items[0]
		}
		if done(inst) {
			return inst, nil
		}
		changes, err := e.Client.Watch(ctx, &list, &options, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
		if err != nil {
			return nil, err
		}
		if inst, ok := firstMatch(changes, done); ok {
			return inst, nil
		}
	}
	return nil, context.Cause(ctx)
}

func firstMatch(changes watch.Interface, done func(*v1alpha1.Instance) bool) (*v1alpha1.Instance, bool) {
	defer changes.Stop()
	for event := range changes.ResultChan() {
		inst, ok := event.Object.(*v1alpha1.Instance)
		if !ok {
			break
		}
		if event.Type == watch.Deleted {
			inst = nil
		}
		if done(inst) {
			return inst, true
		}
	}
	return nil, false
}
