package autoscaling

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/sandbox/simulation"
)

const nodeRetry = 100 * time.Millisecond

// advance does what is due.
func (c *Cloud) advance(now time.Time) {
	for _, g := range c.groups {
		for _, i := range g.Instances {
			c.age(i, now)
		}
		switch surplus := g.capacity() - g.Desired; {
		case surplus >= 0 || g.LaunchSuspended:
			g.shortSince = time.Time{}
			g.shrink(surplus, now)
		case g.shortSince.IsZero():
			g.shortSince = now
		case now.Sub(g.shortSince) >= c.delays.Launch:
			c.fill(g, now)
		}
	}
}

func (c *Cloud) age(i *Instance, now time.Time) {
	if i.joining == nil && i.Counts() && now.Sub(i.Launched) >= c.delays.Join {
		c.join(i)
	}
	switch spent := now.Sub(i.since); {
	case i.State == Pending && spent >= c.delays.InService:
		i.enter(InService, now)
	case i.State == EnteringStandby && spent >= c.delays.Standby:
		i.enter(Standby, now)
	case i.State == Terminating && spent >= c.delays.Terminate:
		i.enter(Terminated, now)
		c.leave(i)
	}
}

func (g *Group) capacity() (units int) {
	for _, i := range g.Instances {
		if i.Counts() {
			units += max(i.Weight, 1)
		}
	}
	return units
}

// shrink terminates the newest instances, undrained, as far as they are wholly surplus.
func (g *Group) shrink(surplus int, now time.Time) {
	for _, i := range slices.Backward(g.Instances) {
		if units := max(i.Weight, 1); i.Counts() && units <= surplus {
			surplus -= units
			i.enter(Terminating, now)
		}
	}
}

// fill launches until the group has its desired capacity, which weights may overshoot.
func (c *Cloud) fill(g *Group, now time.Time) {
	for g.capacity() < g.Desired {
		kind := Override{InstanceType: "m5.large"}
		if len(g.Overrides) > 0 {
			kind = g.Overrides[len(g.Instances)%len(g.Overrides)]
		}
		from := cmp.Or(kind.Source, g.Source)
		if len(g.WarmPool) > 0 && !g.prompt {
			from, g.WarmPool = g.WarmPool[0], g.WarmPool[1:]
		}
		source, image := c.resolve(from)
		if g.launchFailure = ""; strings.HasPrefix(image, NeverLaunches) {
			g.launchFailure = fmt.Sprintf("The image id '[%s]' does not exist. Launching EC2 instance failed.", image)
			return
		}
		i := &Instance{ID: newID("i"), Zone: g.emptiestZone(), Type: kind.InstanceType, Image: image, Source: source, Weight: kind.Weight, Tags: map[string]string{}, Launched: now, group: g}
		i.Node = "node-" + i.ID[len(i.ID)-8:]
		i.enter(Pending, now)
		g.Instances, c.instances[i.ID] = append(g.Instances, i), i
	}
}

func (g *Group) emptiestZone() string {
	counts := map[string]int{}
	for _, i := range g.Instances {
		if i.Counts() {
			counts[i.Zone]++
		}
	}
	return slices.MinFunc(zones, func(a, b string) int { return counts[a] - counts[b] })
}

func (c *Cloud) join(i *Instance) {
	joined, cluster := make(chan struct{}), i.group.Cluster
	i.joining = joined
	if cluster == nil || strings.HasPrefix(i.Image, NeverJoins) {
		close(joined)
		return
	}
	node := simulation.NewNode(i.Node, i.Zone)
	node.Labels[GroupLabel], node.Labels[ImageLabel] = i.group.Name, i.Image
	node.Spec = corev1.NodeSpec{ProviderID: fmt.Sprintf("aws:///%s/%s", i.Zone, i.ID), Taints: i.group.Taints}
	if strings.HasPrefix(i.Image, NeverReady) {
		node.Annotations = map[string]string{simulation.Fail: "true"}
	}
	c.running.Go(func() {
		defer close(joined)
		c.insist(func(ctx context.Context) error {
			version, err := cluster.Discovery().ServerVersion()
			if err != nil {
				return err
			}
			node.Status.NodeInfo.KubeletVersion = version.GitVersion
			_, err = cluster.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{})
			if apierrors.IsAlreadyExists(err) {
				adoption := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%q,%q:%q}},"spec":{"providerID":%q}}`,
					GroupLabel, node.Labels[GroupLabel], ImageLabel, node.Labels[ImageLabel], node.Spec.ProviderID)
				_, err = cluster.CoreV1().Nodes().Patch(ctx, node.Name, types.MergePatchType, adoption, metav1.PatchOptions{})
			}
			return err
		})
	})
}

// leave deletes an instance's Node, as the cloud's own controller would.
func (c *Cloud) leave(i *Instance) {
	joined, cluster, name := i.joining, i.group.Cluster, i.Node
	if joined == nil || cluster == nil {
		return
	}
	c.running.Go(func() {
		<-joined
		c.insist(func(ctx context.Context) error {
			return client.IgnoreNotFound(cluster.CoreV1().Nodes().Delete(ctx, name, metav1.DeleteOptions{}))
		})
	})
}

// insist repeats a request until it succeeds or the Cloud stops.
func (c *Cloud) insist(do func(context.Context) error) {
	_ = wait.PollUntilContextCancel(c.life, nodeRetry, true, func(ctx context.Context) (bool, error) { return do(ctx) == nil, nil })
}
