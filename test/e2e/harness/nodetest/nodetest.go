// Package nodetest gives a test an Auto Scaling group in a simulated cloud of its own, with Nodes and workloads on them.
package nodetest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/internal/node/aws"
	"github.com/davit-io/davit/internal/node/rotation"
	"github.com/davit-io/davit/internal/node/survey"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/test/e2e/harness"
)

// Template is the launch template of a Scene's group. Its version 1 has OldImage.
const (
	Template = "workers"
	OldImage = "ami-old"
	NewImage = "ami-new"
)

// Delays are long enough for a step that is taken too early to be seen.
var Delays = autoscaling.Delays{Launch: 20 * time.Millisecond, InService: 60 * time.Millisecond, Join: 200 * time.Millisecond, Standby: 30 * time.Millisecond, Terminate: 50 * time.Millisecond}

// Never is a delay that a test ends by setting another.
const Never = time.Hour

// A Scene is a namespace and a cloud. Its operator, once started, rotates nodes.
type Scene struct {
	*harness.Env
	Cloud *autoscaling.Cloud
	// Group names the first group that was added.
	Group string

	t testing.TB
}

// Empty returns a Scene whose cloud has only Template.
func Empty(t testing.TB, e *harness.Env) *Scene {
	t.Helper()
	cloud, err := autoscaling.Start(Delays)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cloud.Stop)
	cloud.Publish(Template, OldImage)
	e.OperatorEnv = autoscaling.Env(cloud.URL)
	e.Nodes = &rotation.Options{
		Cloud: aws.New(0, config.WithBaseEndpoint(cloud.URL)), MaxParallel: rotation.DefaultMaxParallel, Defaults: survey.Defaults{DrainTimeout: survey.DefaultDrainTimeout},
	}
	s := &Scene{Env: e, Cloud: cloud, t: t}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.dump())
		}
	})
	return s
}

// New returns a Scene with a group of so many nodes, all stale. No operator runs yet.
func New(t testing.TB, nodes int) *Scene {
	t.Helper()
	s := Empty(t, harness.NewForNodes(t))
	s.Add(autoscaling.Group{Desired: nodes})
	s.Cloud.Publish(Template, NewImage)
	return s
}

// Add creates a group, by default from Template's latest version, and waits for its Nodes. Only the Scene's own pods tolerate those.
func (s *Scene) Add(group autoscaling.Group) (name string) {
	s.t.Helper()
	group.Name = cmp.Or(group.Name, s.Namespace)
	group.Source = cmp.Or(group.Source, autoscaling.Source{Template: Template, Version: "$Latest"})
	group.Cluster = cmp.Or[kubernetes.Interface](group.Cluster, s.Clientset)
	group.Taints = []corev1.Taint{{Key: harness.TestLabel, Value: s.Namespace, Effect: corev1.TaintEffectNoSchedule}}
	s.Group = cmp.Or(s.Group, group.Name)
	s.Cloud.Add(group)
	s.t.Cleanup(func() {
		s.Cloud.Stop()
		for _, instance := range s.Cloud.Instances(group.Name) {
			_ = group.Cluster.CoreV1().Nodes().Delete(context.Background(), instance.Node, metav1.DeleteOptions{}) // half of them are gone
		}
	})
	for _, instance := range s.Cloud.Instances(group.Name) {
		s.Eventually("Node "+instance.Node, func() bool {
			node, err := group.Cluster.CoreV1().Nodes().Get(s.t.Context(), instance.Node, metav1.GetOptions{})
			return instance.Image == autoscaling.NeverJoins || err == nil && (instance.Image == autoscaling.NeverReady || survey.IsReady(node) && len(node.Spec.Taints) == 1)
		})
	}
	return group.Name
}

// Instances lists all that the first group ever had, oldest first.
func (s *Scene) Instances() []autoscaling.Instance { return s.Cloud.Instances(s.Group) }

// States counts the first group's instances by "image state".
func (s *Scene) States() map[string]int {
	counts := map[string]int{}
	for _, instance := range s.Instances() {
		counts[instance.Image+" "+instance.State]++
	}
	return counts
}

// Node reads the Node of the first group's n-th instance, from 0 on.
func (s *Scene) Node(n int) *corev1.Node {
	s.t.Helper()
	node := &corev1.Node{}
	s.Get(s.Instances()[n].Node, node)
	return node
}

// ChangeNode patches that Node.
func (s *Scene) ChangeNode(n int, change func(*corev1.Node)) {
	s.t.Helper()
	node := &corev1.Node{}
	s.Patch(s.Instances()[n].Node, node, func() { change(node) })
}

// Calls lists the instances of each call of an action that succeeded.
func (s *Scene) Calls(action string) (ids [][]string) {
	for _, call := range s.Cloud.Calls() {
		if call.Action == action && call.Fault == nil {
			ids = append(ids, call.IDs)
		}
	}
	return ids
}

// The actions that change a group.
const (
	Standby   = "EnterStandby"
	Terminate = "TerminateInstanceInAutoScalingGroup"
)

// Terminated lists the instances that were terminated, in order.
func (s *Scene) Terminated() []string { return slices.Concat(s.Calls(Terminate)...) }

// Deny answers each call of some actions as IAM does.
func (s *Scene) Deny(actions ...string) {
	s.Cloud.Intercept(func(call autoscaling.Call) *autoscaling.Fault {
		if !slices.Contains(actions, call.Action) {
			return nil
		}
		return &autoscaling.Fault{Status: 403, Code: "AccessDenied", Message: fmt.Sprintf("User is not authorized to perform: %s", call.Action)}
	})
}
