package soak

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
	"github.com/davit-io/davit/test/soak/observer"
)

const groupSize = 3

// machines are a group on one edge, with a workload and its budget, beside a group that nobody rotates.
type machines struct {
	*nodetest.Scene
	at        *site
	bystander autoscaling.Instance
}

func newMachines(t *testing.T, at *site) *machines {
	t.Helper()
	m := &machines{Scene: nodetest.Empty(t, at.NewEnvNamed(t, "machines")), at: at}
	m.Add(autoscaling.Group{Desired: groupSize})
	m.bystander = m.Cloud.Instances(m.Add(autoscaling.Group{Name: "bystander", Desired: 1}))[0]
	var node corev1.Node
	m.Patch(m.bystander.Node, &node, func() { node.Labels[observer.BystanderLabel] = "true" })
	m.Deploy("web", groupSize)
	m.Budget("web", groupSize-1)
	return m
}

// has is true of what a rotation replaces.
func (m *machines) has(object client.Object) bool {
	return object.GetNamespace() == m.Namespace || object.GetLabels()[autoscaling.GroupLabel] == m.Group
}

// A nodeUser gives the group one new image after another.
type nodeUser struct{ actor }

func (u *nodeUser) live(ctx context.Context, _ func() bool) error {
	return u.take(ctx, step{"rotation of nodes", u.rotate})
}

func (u *nodeUser) rotate(ctx context.Context) error {
	m, image := u.machines, "ami-"+u.newToken()
	m.Cloud.Publish(nodetest.Template, image)
	rotation := &upgrademgr.RollingUpgrade{ObjectMeta: u.meta()}
	spec := fmt.Sprintf("{asgName: %s, cluster: %s, strategy: {mode: %s, maxUnavailable: %d}}", m.Group, m.at.name, pick(u.dice, []string{upgrademgr.ModeEager, upgrademgr.ModeLazy}), 1+u.dice.IntN(2))
	if err := errors.Join(yaml.UnmarshalStrict([]byte(spec), &rotation.Spec), u.create(ctx, rotation)); err != nil {
		return err
	}
	err := await(ctx, "its end", func() error {
		now, err := current(&u.actor, rotation)
		switch {
		case err != nil:
			return err
		case !now.Status.CurrentStatus.Ended():
			return errors.New(nodetest.Says(now))
		case now.Status.CurrentStatus != "completed":
			return finalError{errors.New(nodetest.Says(now))}
		}
		return m.areAll(image)
	})
	if err != nil {
		return err
	}
	return u.remove(ctx, rotation)
}

// areAll complains unless each machine has had exactly one successor. A termination too many would have launched another.
func (m *machines) areAll(image string) error {
	states := m.States()
	launched := len(slices.DeleteFunc(m.Instances(), func(i autoscaling.Instance) bool { return i.Image != image }))
	alive := len(slices.DeleteFunc(m.Instances(), func(i autoscaling.Instance) bool { return i.State == autoscaling.Terminated }))
	touched := slices.ContainsFunc(m.Cloud.Calls(), func(call autoscaling.Call) bool { return call.IsWrite() && slices.Contains(call.IDs, m.bystander.ID) })
	marked := observer.List(m.at.seen, func(node *corev1.Node) bool {
		return node.Spec.Unschedulable || node.Annotations[upgrademgr.RotationKey] != "" || node.Labels[corev1.LabelNodeExcludeBalancers] != ""
	})
	return errors.Join(
		expect("the machines launched, alive and in service", []int{launched, alive, states[image+" "+autoscaling.InService]}, []int{groupSize, groupSize, groupSize}),
		expect("whether another group's machine was touched", touched, false),
		expect("the Nodes that are still marked", len(marked), 0),
	)
}
