package client

import (
	"context"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// An Arrival says what has become of a change of a Profile or a Bundle at one Instance.
type Arrival struct {
	Instance *v1alpha1.Instance
	// Deferred says why the Instance does not have it yet, and Failure why it could not take it. With neither, it is deployed.
	Deferred string
	Failure  *FailedError
}

// Follow waits until each Instance that was ready has deployed the submitted change or has failed, and reports each
// Instance that lacked it. It returns the first failure.
func (p *SharedPlan) Follow(ctx context.Context, report func(Arrival)) error {
	f := &arrivals{sharedDraft: &p.sharedDraft, report: report, awaited: map[string]*v1alpha1.Instance{}}
	for i := range p.users {
		switch inst := &p.users[i]; {
		case p.awaits(inst):
			f.awaited[inst.Name] = inst
		case p.deferred(inst) != "":
			report(Arrival{Instance: inst, Deferred: p.deferred(inst)})
		case !p.has(inst):
			report(Arrival{Instance: inst, Deferred: "it was not ready before, and is not waited for: see " + Command("status", inst)})
		}
	}
	for len(f.awaited) > 0 {
		if err := f.watch(ctx, p.client.hub); err != nil || ctx.Err() != nil {
			if ctx.Err() != nil {
				err = context.Cause(ctx)
			}
			return fmt.Errorf("the wait for Instance %s has ended (%w); the change goes on", slices.Min(slices.Collect(maps.Keys(f.awaited))), err)
		}
	}
	return f.failure
}

type arrivals struct {
	*sharedDraft
	report func(Arrival)
	// awaited has the last that was seen of each Instance, by name.
	awaited map[string]*v1alpha1.Instance
	failure error
}

// watch returns when nothing is awaited any more, or when the server ends the watch.
func (f *arrivals) watch(ctx context.Context, hub ctrlclient.WithWatch) error {
	list, here := &v1alpha1.InstanceList{}, ctrlclient.InNamespace(f.object.GetNamespace())
	if err := hub.List(ctx, list, here); err != nil {
		return err
	}
	maps.DeleteFunc(f.awaited, func(name string, _ *v1alpha1.Instance) bool {
		return !slices.ContainsFunc(list.Items, func(inst v1alpha1.Instance) bool { return inst.Name == name })
	})
	for i := range list.Items {
		f.see(&list.Items[i])
	}
	if len(f.awaited) == 0 {
		return nil
	}
	changes, err := hub.Watch(ctx, list, here, &ctrlclient.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.ResourceVersion}})
	if err != nil {
		return err
	}
	defer changes.Stop()
	for event := range changes.ResultChan() {
		inst, ok := event.Object.(*v1alpha1.Instance)
		if !ok || event.Type == watch.Deleted {
			return nil
		}
		if f.see(inst); len(f.awaited) == 0 {
			return nil
		}
	}
	return nil
}

func (f *arrivals) see(inst *v1alpha1.Instance) {
	if f.awaited[inst.Name] == nil {
		return
	}
	f.awaited[inst.Name] = inst
	switch failure := inst.Status.Failure; {
	case inst.Status.Operation != nil:
	case f.has(inst):
		f.arrive(Arrival{Instance: inst})
	case failure != nil && failure.RecoverTo == 0 && f.in(failure.Inputs):
		if f.failure == nil {
			f.failure = FailureOf(inst)
		}
		f.arrive(Arrival{Instance: inst, Failure: FailureOf(inst)})
	case f.deferred(inst) != "":
		f.arrive(Arrival{Instance: inst, Deferred: f.deferred(inst)})
	}
	// What waits for a cluster, or for an Instance that may be the one that has failed, can wait for ever.
	for _, name := range slices.Sorted(maps.Keys(f.awaited)) {
		other := f.awaited[name]
		if hold := HoldOf(other); hold != nil && (f.failure != nil || ClusterAtFault(other)) {
			f.arrive(Arrival{Instance: other, Deferred: hold.Message})
		}
	}
}

func (f *arrivals) arrive(a Arrival) {
	delete(f.awaited, a.Instance.Name)
	f.report(a)
}
