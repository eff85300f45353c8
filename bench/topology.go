package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/yaml"
)

// A deployments times `davit topology deploy`, and the same Deployments made by nothing but an API client.
type deployments struct {
	davit string
	runs  int

	dir     string
	cluster kubernetes.Interface
	serial  int
}

func topologyBenchmark(flags *flag.FlagSet, davit *string) func(context.Context) error {
	var b deployments
	flags.IntVar(&b.runs, "runs", 5, "how many runs each row has")
	return func(ctx context.Context) error {
		b.davit = *davit
		return b.run(ctx)
	}
}

const chainLength = 10

func (b *deployments) run(ctx context.Context) (err error) {
	dir, down, err := sandboxUp(ctx, b.davit, "--enable=tosca")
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
	rows := []struct {
		name  string
		run   func() (time.Duration, error)
		times []time.Duration
	}{
		{name: "10 independent nodes", run: func() (time.Duration, error) { return b.deploy(ctx, 10, false) }},
		{name: "100 independent nodes", run: func() (time.Duration, error) { return b.deploy(ctx, 100, false) }},
		{name: "A chain of 10 nodes", run: func() (time.Duration, error) { return b.deploy(ctx, chainLength, true) }},
		{name: "That chain without davit", run: func() (time.Duration, error) { return b.chainByHand(ctx) }},
	}
	for range b.runs {
		for i := range rows {
			took, err := rows[i].run()
			if err != nil {
				return fmt.Errorf("%s: %w", rows[i].name, err)
			}
			rows[i].times = append(rows[i].times, took)
		}
	}
	text := "| What | Median | Fastest | Slowest |\n|---|---|---|---|\n"
	for _, row := range rows {
		text += fmt.Sprintf("| %s | %s | %s | %s |\n", row.name, seconds(median(row.times)), seconds(slices.Min(row.times)), seconds(slices.Max(row.times)))
	}
	_, err = fmt.Fprintf(os.Stdout, "%s\n100 nodes take %.1f times as long as 10. A link adds %d ms.\n", text,
		median(rows[1].times).Seconds()/median(rows[0].times).Seconds(), (median(rows[2].times)-median(rows[3].times)).Milliseconds()/chainLength)
	return err
}

func webDeployment(i int) *appsv1.Deployment {
	labels := map[string]string{"app": fmt.Sprint("web-", i)}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: labels["app"]}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "nginx"}}}},
	}}
}

func (b *deployments) nextName() string {
	b.serial++
	return fmt.Sprint("bench-", b.serial)
}

// deploy fails unless every pod is available once the command has returned. It undeploys afterwards.
func (b *deployments) deploy(ctx context.Context, nodes int, chained bool) (time.Duration, error) {
	var text strings.Builder
	text.WriteString("tosca_definitions_version: alien_dsl_2_0_0\ntopology_template:\n  node_templates:\n")
	for i := range nodes {
		manifest, err := yaml.Marshal(webDeployment(i))
		if err != nil {
			return 0, err
		}
		fmt.Fprintf(&text, "    Web%d:\n      type: yorc.nodes.kubernetes.api.types.DeploymentResource\n      properties: {resource_spec: %q}\n", i, manifest)
		if chained && i > 0 {
			fmt.Fprintf(&text, "      requirements: [dependency: Web%d]\n", i-1)
		}
	}
	name, file := b.nextName(), filepath.Join(b.dir, "topology.yaml")
	if err := os.WriteFile(file, []byte(text.String()), 0o600); err != nil {
		return 0, err
	}
	start := time.Now()
	if _, err := output(ctx, sandboxEnv(b.dir), b.davit, "topology", "deploy", name, file); err != nil {
		return 0, err
	}
	took := time.Since(start)
	made, err := b.cluster.AppsV1().Deployments(name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return 0, err
	}
	if available := len(slices.DeleteFunc(made.Items, func(d appsv1.Deployment) bool { return d.Status.AvailableReplicas != 1 })); available != nodes {
		return 0, fmt.Errorf("%d Deployments are available, of %d", available, nodes)
	}
	_, err = output(ctx, sandboxEnv(b.dir), b.davit, "topology", "undeploy", name)
	return took, err
}

// chainByHand is the pods' own start: it creates each Deployment when a watch shows the one before as available.
func (b *deployments) chainByHand(ctx context.Context) (time.Duration, error) {
	name := b.nextName()
	if _, err := b.cluster.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{}); err != nil {
		return 0, err
	}
	api := b.cluster.AppsV1().Deployments(name)
	changes, err := api.Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if err != nil {
		return 0, err
	}
	defer changes.Stop()
	start := time.Now()
	for i := range chainLength {
		made, err := api.Create(ctx, webDeployment(i), metav1.CreateOptions{})
		if err != nil {
			return 0, err
		}
		for available := false; !available; {
			seen, ok := (<-changes.ResultChan()).Object.(*appsv1.Deployment)
			if !ok {
				return 0, errors.New("the watch of the Deployments has ended")
			}
			available = seen.UID == made.UID && seen.Status.AvailableReplicas == 1
		}
	}
	return time.Since(start), nil
}
