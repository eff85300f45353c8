//go:build long

package e2e

import (
	"context"
	"net"
	"os/exec"
	"slices"
	"testing"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	compute "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	simulated "github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
	"github.com/davit-io/davit/internal/sandbox/simulation"
	"github.com/davit-io/davit/test/e2e/harness"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

// moto knows only real regions.
const motoRegion = "us-east-1"

// A motoGroup is a group in moto, which somebody else wrote from AWS's documents. The test makes its Nodes.
type motoGroup struct {
	*nodetest.Scene
	t       *testing.T
	scaling *autoscaling.Client
	ec2     *ec2.Client
	nodes   map[string]bool
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func startMotoGroup(t *testing.T, nodes int32) *motoGroup {
	t.Helper()
	address, ctx := freeAddress(t), t.Context()
	host, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(ctx, sandboxtest.Program(t, "moto_server"), "--host", host, "--port", port)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it is killed

	g := &motoGroup{Scene: emptyScene(t), t: t, nodes: map[string]bool{}}
	g.Group, g.OperatorEnv = g.Namespace, append(simulated.Env("http://"+address), "AWS_REGION="+motoRegion)
	g.Eventually("moto", func() bool { return readPage(t, "http://"+address+"/moto-api/") != "" })
	settings := must(config.LoadDefaultConfig(ctx, config.WithRegion(motoRegion), config.WithBaseEndpoint("http://"+address)))(t)
	g.scaling, g.ec2 = autoscaling.NewFromConfig(settings), ec2.NewFromConfig(settings)
	image := must(g.ec2.DescribeImages(ctx, &ec2.DescribeImagesInput{}))(t).Images[0].ImageId
	must(g.ec2.CreateLaunchTemplate(ctx, &ec2.CreateLaunchTemplateInput{
		LaunchTemplateName: &g.Group, LaunchTemplateData: &compute.RequestLaunchTemplateData{ImageId: image, InstanceType: compute.InstanceTypeM5Large},
	}))(t)
	must(g.scaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
		AutoScalingGroupName: &g.Group, MinSize: &nodes, MaxSize: &nodes, DesiredCapacity: &nodes, AvailabilityZones: []string{motoRegion + "a"},
		LaunchTemplate: &scaling.LaunchTemplateSpecification{LaunchTemplateName: &g.Group, Version: new("$Latest")},
	}))(t)
	return g
}

// sync gives each instance a Node, deletes the Nodes of those that are gone, and returns their ids.
func (g *motoGroup) sync() (ids []string) {
	g.t.Helper()
	ctx := g.t.Context()
	described := must(g.scaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{g.Group}}))(g.t)
	for _, instance := range described.AutoScalingGroups[0].Instances {
		id := awssdk.ToString(instance.InstanceId)
		if ids = append(ids, id); !g.nodes[id] {
			node := simulation.NewNode(id, awssdk.ToString(instance.AvailabilityZone))
			node.Spec = corev1.NodeSpec{ProviderID: "aws:////" + id, Taints: []corev1.Taint{{Key: harness.TestLabel, Effect: corev1.TaintEffectNoSchedule}}}
			g.Create(node)
			g.nodes[id] = true
		}
	}
	for id := range g.nodes {
		if !slices.Contains(ids, id) {
			_ = g.Clientset.CoreV1().Nodes().Delete(context.WithoutCancel(ctx), id, metav1.DeleteOptions{}) // the rotation would not end without
			delete(g.nodes, id)
		}
	}
	return ids
}

func TestNodesAgainstMoto(t *testing.T) {
	t.Parallel()
	g := startMotoGroup(t, 4)
	g.StartOperatorProcess("--enable=nodes")
	for _, mode := range []string{upgrademgr.ModeEager, upgrademgr.ModeLazy} {
		old := g.sync()
		awaitNextSecond(g.Scene)
		g.Rotate(mode, "{forceRefresh: true, strategy: {maxUnavailable: 3, mode: "+mode+"}}")
		g.Eventually("the rotation to end", func() bool { g.sync(); return g.Rotation(mode).Status.CurrentStatus.Ended() })
		g.Completes(mode)

		now := g.sync()
		if len(now) != 4 || slices.ContainsFunc(now, func(id string) bool { return slices.Contains(old, id) }) {
			t.Fatalf("in %s mode, the instances %v became %v", mode, old, now)
		}
		var ended []string
		for _, reservation := range must(g.ec2.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{InstanceIds: old}))(t).Reservations {
			for _, instance := range reservation.Instances {
				for _, tag := range instance.Tags {
					if awssdk.ToString(tag.Key) == upgrademgr.StateTag {
						ended = append(ended, string(instance.State.Name)+" "+awssdk.ToString(tag.Value))
					}
				}
			}
		}
		expectSame(t, "the old instances", ended, slices.Repeat([]string{"terminated completed"}, 4))
	}
}
