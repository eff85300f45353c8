package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
)

func isNotReady(node corev1.Node) bool {
	return !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// firsts holds when watches first showed each Node as Ready, and each pod as evicted, by its name.
type firsts struct{ sync.Map }

func (f *firsts) note(object any) {
	switch object := object.(type) {
	case *corev1.Node:
		if !isNotReady(*object) {
			f.LoadOrStore(object.Name, time.Now())
		}
	case *corev1.Pod:
		if object.DeletionTimestamp != nil {
			f.LoadOrStore(object.Name, time.Now())
		}
	}
}

func (b *rotations) timeDrains(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	seen, factory := &firsts{}, informers.NewSharedInformerFactory(b.cluster, 0)
	for _, informer := range []cache.SharedIndexInformer{factory.Core().V1().Nodes().Informer(), factory.Core().V1().Pods().Informer()} {
		if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: seen.note, UpdateFunc: func(_, after any) { seen.note(after) }}); err != nil {
			return err
		}
	}
	factory.StartWithContext(ctx)
	text := "| What comes last | Drains | Median | Slowest |\n|---|---|---|---|\n"
	for i, last := range []string{"The Node turns Ready", "The instance comes into service"} {
		times, err := b.timeGroup(ctx, fmt.Sprint("drains-", i), seen, i == 0)
		if err != nil {
			return err
		}
		text += fmt.Sprintf("| %s | %d | %d ms | %d ms |\n", last, len(times), median(times).Milliseconds(), slices.Max(times).Milliseconds())
	}
	_, err := fmt.Fprint(os.Stdout, text)
	return err
}

// timeGroup rotates one node at a time, each with one pod on it.
func (b *rotations) timeGroup(ctx context.Context, group string, seen *firsts, nodeLast bool) (times []time.Duration, err error) {
	if err := b.addGroup(ctx, group, b.runs); err != nil {
		return nil, err
	}
	for _, old := range b.cloud.Instances(group) {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "on-" + old.Node}, Spec: corev1.PodSpec{NodeName: old.Node, Containers: []corev1.Container{{Name: "app", Image: "app"}}}}
		if _, err := b.cluster.CoreV1().Pods(metav1.NamespaceDefault).Create(ctx, pod, metav1.CreateOptions{}); err != nil {
			return nil, err
		}
	}
	ended := make(chan error, 1)
	go func() { ended <- b.rotate(ctx, group, b.runs, "1") }()
	// The delay differs from one replacement to the next, so that it keeps no step with the operator's polling.
	for running := true; running; {
		early, late := 500*time.Millisecond, 2*time.Second+time.Duration(len(b.cloud.Instances(group)))*173*time.Millisecond%time.Second
		if nodeLast {
			early, late = late, early
		}
		b.cloud.SetDelays(autoscaling.Delays{Launch: 200 * time.Millisecond, Standby: 200 * time.Millisecond, Join: early, InService: late})
		select {
		case err = <-ended:
			running = false
		case <-time.After(50 * time.Millisecond):
		}
	}
	if err != nil {
		return nil, err
	}
	all := b.cloud.Instances(group)
	for i, old := range all[:b.runs] {
		replacement := all[b.runs+i]
		ready, _ := seen.Load(replacement.Node)
		evicted, _ := seen.Load("on-" + old.Node)
		if ready == nil || evicted == nil {
			return nil, fmt.Errorf("the watches missed the drain of %s", old.Node)
		}
		times = append(times, evicted.(time.Time).Sub(slices.MaxFunc([]time.Time{ready.(time.Time), replacement.InService}, time.Time.Compare)))
	}
	if first := slices.Min(times); first < 0 {
		return nil, fmt.Errorf("a drain began %s before its replacement served", -first)
	}
	b.cloud.Change(group, func(g *autoscaling.Group) { g.Desired = 0 })
	return times, nil
}
