package simulation

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
)

// Logs serves the one part of a kubelet's API that is simulated: containers' logs.
func Logs(client kubernetes.Interface) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		// Only the message of a Status reaches the user of `kubectl exec`.
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusNotImplemented)
		_ = json.NewEncoder(w).Encode(metav1.Status{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Status"},
			Status:   metav1.StatusFailure,
			Code:     http.StatusNotImplemented,
			Message:  "no container runs in the davit sandbox: its kubelet serves only logs",
		})
	})
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		pod, err := client.CoreV1().Pods(r.PathValue("namespace")).Get(r.Context(), r.PathValue("pod"), metav1.GetOptions{})
		if err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
			return
		}
		container, query := r.PathValue("container"), parseLogQuery(r.URL.Query())
		lines, running, err := logOf(pod, container, query.previous)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, query.format(query.tail(lines)))
		if query.follow && running && query.limitBytes > 0 {
			_ = http.NewResponseController(w).Flush()
			_, _ = io.WriteString(w, query.format(awaitExit(r.Context(), client, pod, container)))
		}
	})
	return mux
}

type logLine struct {
	at   metav1.Time
	text string
}

// logOf returns what a container has printed, and whether it may print more.
func logOf(pod *corev1.Pod, container string, previous bool) (lines []logLine, running bool, err error) {
	status := findContainer(pod, container)
	state := status.State
	// Between restarts, a kubelet serves the log of the last run.
	if previous || state.Waiting != nil {
		state = status.LastTerminationState
	}
	var start metav1.Time
	switch {
	case state.Running != nil:
		start = state.Running.StartedAt
	case state.Terminated != nil:
		start = state.Terminated.StartedAt
	case previous:
		return nil, false, fmt.Errorf("previous terminated container %q in pod %q not found", container, pod.Name)
	default:
		return nil, false, fmt.Errorf("container %q in pod %q is waiting to start", container, pod.Name)
	}
	lines = []logLine{{start, fmt.Sprintf("[sandbox] container %s is simulated: %s does not run", container, status.Image)}}
	for line := range strings.Lines(pod.Annotations[Log]) {
		lines = append(lines, logLine{start, strings.TrimSuffix(line, "\n")})
	}
	if end := state.Terminated; end != nil {
		lines = append(lines, logLine{end.FinishedAt, fmt.Sprintf("[sandbox] exit code %d", end.ExitCode)})
	}
	return lines, state.Running != nil, nil
}

// awaitExit returns a running container's last line once it ends, or nothing if its pod goes first.
func awaitExit(ctx context.Context, client kubernetes.Interface, pod *corev1.Pod, container string) []logLine {
	changes, err := client.CoreV1().Pods(pod.Namespace).Watch(ctx, metav1.ListOptions{
		FieldSelector: fields.OneTermEqualSelector("metadata.name", pod.Name).String(),
	})
	if err != nil {
		return nil
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		now, ok := change.Object.(*corev1.Pod)
		if !ok || now.UID != pod.UID || change.Type == watch.Deleted {
			return nil
		}
		if lines, running, err := logOf(now, container, false); err == nil && !running {
			return lines[len(lines)-1:]
		}
	}
	return nil
}

// A logQuery holds the options of a request, which the API server has validated.
type logQuery struct {
	previous, follow, timestamps bool
	tailLines                    int
	limitBytes                   int // what is left of it
}

func parseLogQuery(values url.Values) *logQuery {
	limit := func(key string) int {
		if n, err := strconv.Atoi(values.Get(key)); err == nil && n >= 0 {
			return n
		}
		return math.MaxInt
	}
	return &logQuery{
		previous:   values.Get("previous") == "true",
		follow:     values.Get("follow") == "true",
		timestamps: values.Get("timestamps") == "true",
		tailLines:  limit("tailLines"),
		limitBytes: limit("limitBytes"),
	}
}

func (q *logQuery) tail(lines []logLine) []logLine {
	return lines[max(0, len(lines)-q.tailLines):]
}

func (q *logQuery) format(lines []logLine) string {
	var text strings.Builder
	for _, line := range lines {
		if q.timestamps {
			text.WriteString(line.at.UTC().Format(time.RFC3339) + " ")
		}
		text.WriteString(line.text + "\n")
	}
	n := min(text.Len(), q.limitBytes)
	q.limitBytes -= n
	return text.String()[:n]
}
