package topology

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/health"
	"github.com/davit-io/davit/internal/tosca"
)

const (
	// maxRelayed is about how many bytes of output one pass relays, and maxLine how many of a line.
	maxRelayed = 256 << 10
	maxLine    = 16 << 10
	// entryCost stands for an entry's other fields.
	entryCost = 64
	// overlap is read again each time, since a container's two streams are not quite in order.
	overlap = 2 * time.Second
	// ended is the cursor of a run of a container that has been read to its end.
	ended = "end"
)

// A line is one of a container's.
type line struct {
	at   time.Time
	text string
}

// A cursor stands behind the first so many lines from a second on.
type cursor struct{ since, lines int64 }

// readLines returns the lines behind a cursor, within a budget of bytes, and the cursor behind those. A last line without an end waits for one, unless the log is complete.
func readLines(log io.Reader, from cursor, complete bool, budget *int) (fresh []line, next cursor, err error) {
	var times []time.Time
	for reader := bufio.NewReaderSize(log, maxLine); *budget > 0; {
		data, err := reader.ReadSlice('\n')
		text := string(data)
		for err == bufio.ErrBufferFull { //nolint:errorlint // it is returned as it is
			_, err = reader.ReadSlice('\n')
		}
		if err != nil && err != io.EOF {
			return nil, from, err
		}
		stamp, text, _ := strings.Cut(strings.TrimRight(text, "\r\n"), " ")
		if at, bad := time.Parse(time.RFC3339Nano, stamp); bad == nil && at.Unix() >= from.since && (err == nil || complete) {
			if times = append(times, at); int64(len(times)) > from.lines {
				fresh, *budget = append(fresh, line{at, strings.ToValidUTF8(text, "\uFFFD")}), *budget-len(text)-entryCost
			}
		}
		if err != nil {
			break
		}
	}
	if len(fresh) == 0 {
		return nil, from, nil
	}
	next.since = max(from.since, fresh[len(fresh)-1].at.Add(-overlap).Unix())
	next.lines = int64(len(slices.DeleteFunc(times, func(at time.Time) bool { return at.Unix() < next.since })))
	return fresh, next, nil
}

// relayOutput relays the new lines of each container of a Job, in the order of their times. It reports whether there are more.
func (s *step) relayOutput(ctx context.Context, node *tosca.Node, pods []health.PodState) (more bool) {
	target, err := s.reach(ctx, node.Namespace)
	if err != nil {
		return false
	}
	var all []line
	for _, pod := range pods {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			// A container that waits for its restart shows its last run.
			hasRun, waits := status.LastTerminationState.Terminated != nil, status.State.Waiting != nil
			if hasRun && !waits {
				all = append(all, s.readRun(ctx, target.Cluster.Clientset, pod.Pod, status.Name, status.RestartCount-1, true, true)...)
			}
			if hasRun || !waits {
				all = append(all, s.readRun(ctx, target.Cluster.Clientset, pod.Pod, status.Name, status.RestartCount, false, status.State.Running == nil)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b line) int { return a.at.Compare(b.at) })
	for _, l := range all {
		s.relay(ctx, l.at, v1alpha1.LevelInfo, l.text)
	}
	return s.budget <= 0
}

// readRun reads one run of a container. A log that cannot be read now may be next time, and stops no other.
func (s *step) readRun(ctx context.Context, cs kubernetes.Interface, pod *corev1.Pod, container string, run int32, previous, complete bool) []line {
	key := fmt.Sprintf("log %.8s %s %d", pod.UID, container, run)
	if s.status.Log.Cursors[key] == ended || s.budget <= 0 {
		return nil
	}
	var from cursor
	options := &corev1.PodLogOptions{Container: container, Previous: previous, Timestamps: true}
	if _, err := fmt.Sscan(s.status.Log.Cursors[key], &from.since, &from.lines); err == nil {
		options.SinceTime = new(metav1.Unix(from.since, 0))
	}
	log, err := cs.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	var lines []line
	next := from
	if err == nil {
		lines, next, err = readLines(log, from, complete, &s.budget)
		_ = log.Close() // it has been read as far as is needed
	}
	if err != nil {
		s.unread = s.unread || !previous && !apierrors.IsForbidden(err)
		if s.moves("unread "+key, ended) {
			s.relay(ctx, time.Now(), v1alpha1.LevelWarn, fmt.Sprintf("The output of pod %s, container %s, cannot be read: %v", pod.Name, container, err))
		}
		return nil
	}
	if complete && s.budget > 0 {
		s.moves(key, ended)
	} else if len(lines) > 0 {
		s.moves(key, fmt.Sprint(next.since, next.lines))
	}
	for i := range lines {
		lines[i].text = fmt.Sprintf("[%s/%s] %s", pod.Name, container, lines[i].text)
	}
	return lines
}
