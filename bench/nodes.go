package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
)

// A rotations times the start of drains, and counts the calls to a simulated cloud. The operator is a process of its own.
type rotations struct {
	davit string
	runs  int
	sizes []int

	dir     string
	cloud   *autoscaling.Cloud
	cluster kubernetes.Interface
}

func nodesBenchmark(flags *flag.FlagSet, davit *string) func(context.Context) error {
	b := rotations{sizes: []int{20, 200}}
	flags.IntVar(&b.runs, "runs", 15, "how many drains are timed in each row")
	return func(ctx context.Context) error {
		b.davit = *davit
		return b.run(ctx)
	}
}

func (b *rotations) run(ctx context.Context) (err error) {
	dir, down, err := sandboxUp(ctx, b.davit, "--no-operator", "--nodes=1")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, down()) }()
	config, err := clientcmd.BuildConfigFromFlags("", filepath.Join(dir, "kubeconfig"))
	if err != nil {
		return err
	}
	b.dir, config.QPS = dir, -1
	if b.cluster, err = kubernetes.NewForConfig(config); err != nil {
		return err
	}
	if b.cloud, err = autoscaling.Start(autoscaling.Delays{}); err != nil {
		return err
	}
	defer b.cloud.Stop()
	operator := exec.CommandContext(ctx, b.davit, "serve", "--enable=nodes", "--listen=127.0.0.1:0", "--leader-elect=false")
	operator.Env = append(sandboxEnv(dir), autoscaling.Env(b.cloud.URL)...)
	if err := operator.Start(); err != nil {
		return err
	}
	defer func() {
		// Wait only says that it was killed.
		_ = operator.Process.Kill()
		_ = operator.Wait()
	}()
	if err := until(ctx, func(ctx context.Context) bool {
		said, err := exec.CommandContext(ctx, b.davit, "node", "status", "--kubeconfig", filepath.Join(dir, "kubeconfig")).CombinedOutput()
		return err == nil && !strings.Contains(string(said), "no davit operator")
	}); err != nil {
		return fmt.Errorf("waiting for the operator: %w", err)
	}
	if err := b.timeDrains(ctx); err != nil {
		return err
	}
	return b.countCalls(ctx)
}

func until(ctx context.Context, done func(context.Context) bool) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, arrivalLimit, true, func(ctx context.Context) (bool, error) { return done(ctx), nil })
}

// addGroup makes a group whose Nodes are all ready and stale.
func (b *rotations) addGroup(ctx context.Context, name string, size int) error {
	b.cloud.Publish(name, "ami-1")
	b.cloud.Add(autoscaling.Group{Name: name, Desired: size, Source: autoscaling.Source{Template: name, Version: "$Latest"}, Cluster: b.cluster})
	b.cloud.Publish(name, "ami-2")
	return until(ctx, func(ctx context.Context) bool {
		nodes, err := b.cluster.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: autoscaling.GroupLabel + "=" + name})
		return err == nil && len(slices.DeleteFunc(nodes.Items, isNotReady)) == size
	})
}

// rotate fails unless each instance has been replaced once.
func (b *rotations) rotate(ctx context.Context, group string, size int, batch string) error {
	if _, err := output(ctx, sandboxEnv(b.dir), b.davit, "node", "rotate", group, "--max-unavailable", batch); err != nil {
		return err
	}
	all := b.cloud.Instances(group)
	if current := slices.DeleteFunc(slices.Clone(all), func(i autoscaling.Instance) bool { return !i.Counts() || i.Image != "ami-2" }); len(current) != size || len(all) != 2*size {
		return fmt.Errorf("group %s has had %d instances, of which %d are current", group, len(all), len(current))
	}
	return nil
}

func (b *rotations) countCalls(ctx context.Context) error {
	b.cloud.SetDelays(autoscaling.Delays{Launch: 200 * time.Millisecond, InService: 500 * time.Millisecond, Join: time.Second, Standby: 200 * time.Millisecond, Terminate: 200 * time.Millisecond})
	kinds := []string{"Describe", "CreateTags", "EnterStandby", "Terminate"}
	text := "\n| Nodes | maxUnavailable | Batches | Reads | Tags | Standby | Terminate | All calls | For each batch |\n|---|---|---|---|---|---|---|---|---|\n"
	for _, batch := range []string{"25%", "10"} {
		for _, size := range b.sizes {
			group := fmt.Sprintf("calls-%d-%s", size, strings.TrimSuffix(batch, "%"))
			if err := b.addGroup(ctx, group, size); err != nil {
				return err
			}
			before := len(b.cloud.Calls())
			if err := b.rotate(ctx, group, size, batch); err != nil {
				return err
			}
			calls, counts, batches := b.cloud.Calls()[before:], make([]int, len(kinds)), 0
			for _, call := range calls {
				counts[slices.IndexFunc(kinds, func(kind string) bool { return strings.HasPrefix(call.Action, kind) })]++
				if call.Form.Get("Tag.1.Value") == "completed" {
					batches++
				}
			}
			text += fmt.Sprintf("| %d | %s | %d | %d | %d | %d | %d | %d | %.1f |\n", size, batch, batches, counts[0], counts[1], counts[2], counts[3], len(calls), float64(len(calls))/float64(batches))
			b.cloud.Change(group, func(g *autoscaling.Group) { g.Desired = 0 })
		}
	}
	_, err := fmt.Fprint(os.Stdout, text)
	return err
}
