package sandbox

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/simulation"
)

// nodesModule is the operator's module that needs a cloud.
const nodesModule = "nodes"

// hubGroup names the Auto Scaling group of the hub's nodes, and its launch template.
const hubGroup = "workers"

// cloudDelays are short enough to sit through, and long enough to watch.
var cloudDelays = autoscaling.Delays{Launch: 500 * time.Millisecond, InService: time.Second, Join: 2 * time.Second, Standby: time.Second, Terminate: time.Second}

// groupOf names the group of a cluster's nodes.
func groupOf(cluster string) string {
	if cluster == hubName {
		return hubGroup
	}
	return cluster + "-" + hubGroup
}

// startCloud makes each cluster's nodes a group that has a newer image, and returns the variables that lead there.
func (s *Sandbox) startCloud(ctx context.Context) ([]string, error) {
	cloud, err := autoscaling.Start(cloudDelays)
	if err != nil {
		return nil, err
	}
	s.hub.onStop(cloud.Stop)
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for _, plane := range append([]*controlPlane{s.hub}, s.edges...) {
		name := groupOf(plane.name)
		var nodes []string
		for i := range plane.nodes {
			nodes = append(nodes, simulation.NodeName(i))
		}
		cloud.Publish(name, "ami-1")
		cloud.Add(autoscaling.Group{Name: name, Desired: plane.nodes, Source: autoscaling.Source{Template: name, Version: "$Latest"}, Cluster: plane.client}, nodes...)
		cloud.Publish(name, "ami-2")
		err := await(ctx, "the nodes of group "+name, func(ctx context.Context) error {
			strays, err := plane.client.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: "!" + autoscaling.GroupLabel})
			if err == nil && len(strays.Items) > 0 {
				err = fmt.Errorf("%s is in no group", strays.Items[0].Name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	env := autoscaling.Env(cloud.URL)
	return env, os.WriteFile(s.workspace.state(cloudEnvFile), []byte("export "+strings.Join(env, "\nexport ")+"\n"), 0o600)
}

// withoutAWS keeps the user's own account from the sandbox's operator.
func withoutAWS(env []string) []string {
	return slices.DeleteFunc(env, func(variable string) bool { return strings.HasPrefix(variable, "AWS_") })
}
