package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/health"
	"github.com/davit-io/davit/internal/kube/redact"
)

const (
	// logScanInterval is how often a followed release is searched for new hooks and containers.
	logScanInterval = 2 * time.Second
	// maxLogLine is where a line is cut in two.
	maxLogLine = 64 << 10
)

// LogOptions choose among a release's logs.
type LogOptions struct {
	// Hook limits them to the hooks of this name or event.
	Hook string
	// Tail is the number of earlier lines from each source. A negative one means all.
	Tail int
	// Follow goes on until ctx ends or, with Hook, until the hooks that it names have.
	Follow bool
	// Cluster, unless nil, is where the release must be.
	Cluster *string
}

// A LogLine is one line of a hook or of a container, or says why one of them cannot be read.
type LogLine struct {
	Source string
	Text   string
	Err    error
}

// Logs passes to emit, one at a time, the lines that the journal has of finished hooks, and those of
// running hooks and of the release's pods. The values of the release's own Secrets are masked.
// If the cluster is out of sight, one line says so, and the lines that the status has of faulty pods follow.
func (c *Client) Logs(ctx context.Context, key Key, options LogOptions, emit func(LogLine)) error {
	inst, err := c.Get(ctx, key)
	if err != nil {
		return err
	}
	if options.Cluster != nil {
		err = CheckPlace(inst, *options.Cluster)
	}
	if err := cmp.Or(err, checkHook(inst, options)); err != nil {
		return err
	}
	if c.caller != nil {
		if err := c.CheckImpersonation(ctx, inst.Namespace, inst.Spec.ServiceAccountName); err != nil {
			return err
		}
	}
	r := &logReader{client: c, options: options, emit: emit, seen: map[string]bool{}}
	ctx, cancel := context.WithCancel(ctx)
	defer r.streams.Wait()
	defer cancel()
	for {
		if err := r.scan(ctx, inst); err != nil || !options.Follow {
			return err
		}
		if options.Hook != "" && inst.Status.Operation == nil {
			r.streams.Wait()
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(logScanInterval):
		}
		// Whatever starts from now on is shown from its first line.
		r.options.Tail = -1
		if inst, err = c.Get(ctx, key); err != nil {
			return err
		}
	}
}

// latestOperation is the running operation, or else the last.
func latestOperation(inst *v1alpha1.Instance) *v1alpha1.Operation {
	return cmp.Or(inst.Status.Operation, inst.Status.LastOperation, &v1alpha1.Operation{})
}

func (o LogOptions) wants(hook v1alpha1.HookRun) bool {
	return o.Hook == "" || o.Hook == hook.Name || o.Hook == hook.Event
}

func checkHook(inst *v1alpha1.Instance, options LogOptions) error {
	hooks := latestOperation(inst).Hooks
	if options.Hook == "" || slices.ContainsFunc(hooks, options.wants) || options.Follow && inst.Status.Operation != nil {
		return nil
	}
	var names []string
	for _, hook := range hooks {
		names = append(names, fmt.Sprintf("%s (%s)", hook.Name, hook.Event))
	}
	return fmt.Errorf("the latest operation of %s has no hook %q; it ran %s", KeyOf(inst), options.Hook, cmp.Or(strings.Join(names, ", "), "none"))
}

type logReader struct {
	client  *Client
	options LogOptions
	// seen has the hook runs and the containers whose lines have been shown.
	seen    map[string]bool
	streams sync.WaitGroup
	// masker knows the Secrets of the state that masked names.
	masker *redact.Masker
	masked string
	// target is nil while the cluster is out of sight.
	target *kube.Cluster

	mu   sync.Mutex
	emit func(LogLine)
}

func (r *logReader) send(line LogLine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.emit(line)
}

func (r *logReader) scan(ctx context.Context, inst *v1alpha1.Instance) error {
	var err error
	if r.target, err = r.client.ClusterOf(ctx, inst); err == nil {
		err = r.scanAll(ctx, inst)
	}
	if !OutOfSight(err) {
		return err
	}
	r.target = nil
	if source := "the pods on " + ClusterName(inst.Place().Cluster); !r.seen[source] {
		r.seen[source] = true
		r.send(LogLine{Source: source, Err: err})
	}
	faults := inst.Status.Unhealthy
	if failure := inst.Status.Failure; failure != nil && failure.Reason == v1alpha1.ReasonNotReady {
		faults = slices.Concat(failure.Objects, faults)
	}
	for _, d := range faults {
		if r.options.Hook == "" {
			r.replay(d.Pod+"/"+d.Container, d.Pod+" "+d.Container, d.Logs)
		}
	}
	return r.scanAll(ctx, inst)
}

// replay shows, once, lines that the status has kept.
func (r *logReader) replay(source, id string, lines []string) {
	if r.seen[id] {
		return
	}
	r.seen[id] = true
	if r.options.Tail >= 0 {
		lines = lines[max(len(lines)-r.options.Tail, 0):]
	}
	for _, line := range lines {
		r.send(LogLine{Source: source, Text: line})
	}
}

func (r *logReader) scanAll(ctx context.Context, inst *v1alpha1.Instance) error {
	op := latestOperation(inst)
	// An operation is in the journal before its record is stored.
	if state := fmt.Sprint(inst.Place(), liveRevisions(inst), op.Phase); r.target != nil && state != r.masked {
		masker, err := r.client.masker(ctx, inst)
		if err != nil {
			return err
		}
		r.masker, r.masked = masker, state
	}
	for _, hook := range op.Hooks {
		if err := r.scanHook(ctx, op, hook); err != nil {
			return err
		}
	}
	if r.options.Hook != "" {
		return nil
	}
	for _, entry := range inst.Status.Inventory {
		if _, err := r.scanPods(ctx, entry.ObjectRef); err != nil {
			return err
		}
	}
	return nil
}

func (r *logReader) scanHook(ctx context.Context, op *v1alpha1.Operation, hook v1alpha1.HookRun) error {
	id := op.ID + " " + hook.Event + " " + hook.String()
	if !r.options.wants(hook) {
		return nil
	}
	if hook.FinishedAt == nil {
		live, err := r.scanPods(ctx, hook.ObjectRef)
		r.seen[id] = r.seen[id] || live
		return err
	}
	r.replay(hook.Event+"/"+hook.Name, id, hook.Logs)
	return nil
}

// scanPods reads each container of an object that has started since the last scan, and reports whether any has started.
func (r *logReader) scanPods(ctx context.Context, ref v1alpha1.ObjectRef) (bool, error) {
	if r.target == nil {
		return false, nil
	}
	pods, err := health.Pods(ctx, r.target.Clientset, workloadNamed(ref))
	if err != nil && !apierrors.IsNotFound(err) {
		return false, err
	}
	started := false
	for _, pod := range pods {
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if container.State.Waiting != nil && container.LastTerminationState.Terminated == nil {
				continue
			}
			started = true
			id := fmt.Sprint(pod.UID, " ", container.Name, " ", container.RestartCount)
			if r.seen[id] {
				continue
			}
			r.seen[id] = true
			r.start(ctx, &pod, container.Name)
		}
	}
	return started, nil
}

// start reads a container's log: at once, so that the lines stay together, unless it is followed.
func (r *logReader) start(ctx context.Context, pod *corev1.Pod, container string) {
	options := &corev1.PodLogOptions{Container: container, Follow: r.options.Follow}
	if r.options.Tail >= 0 {
		options.TailLines = new(int64(r.options.Tail))
	}
	source, masker, pods := pod.Name+"/"+container, r.masker, r.target.Clientset.CoreV1().Pods(pod.Namespace)
	read := func() {
		stream, err := pods.GetLogs(pod.Name, options).Stream(ctx)
		if err == nil {
			err = errors.Join(eachLine(stream, func(text string) { r.send(LogLine{Source: source, Text: masker.Text(text)}) }), stream.Close())
		}
		if err != nil && ctx.Err() == nil {
			r.send(LogLine{Source: source, Err: err})
		}
	}
	if r.options.Follow {
		r.streams.Go(read)
	} else {
		read()
	}
}

func eachLine(stream io.Reader, use func(string)) error {
	reader := bufio.NewReaderSize(stream, maxLogLine)
	for {
		line, _, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		use(string(line))
	}
}
