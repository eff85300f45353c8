package topology

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/health"
	"github.com/davit-io/davit/internal/tosca"
)

// Pods have no watch. They are looked at once a wait is this old, and then at a pace that slows with its age.
const (
	firstSurvey             = 500 * time.Millisecond
	quickSurvey, slowSurvey = time.Second, 5 * time.Second
)

func (s *step) age() time.Duration { return time.Since(s.run().Since.Time) }

// isSurveyDue also asks for the pass in which it is.
func (s *step) isSurveyDue() bool {
	pace := min(max(s.age()/30, quickSurvey), slowSurvey)
	left := max(firstSurvey-s.age(), pace-time.Since(s.surveyedAt))
	if s.age() >= firstSurvey && (len(s.surveys) > 0 || left <= 0) {
		s.comeBack(pace)
		return true
	}
	s.comeBack(left)
	return false
}

// An observation is what a workload's pods show.
type observation struct {
	pods []health.PodState
	// worst is nil if none has a fault.
	worst *health.PodState
	err   error
}

func (s *step) relay(ctx context.Context, at time.Time, level v1alpha1.LogLevel, text string) {
	entry := s.subject()
	entry.Operation = s.plan.Actions[s.run().Activity].Operation
	entry.Time, entry.Level, entry.Text = metav1.NewMicroTime(at), level, s.mask(ctx, s.node().Name, text)
	s.relayed = append(s.relayed, entry)
}

// moves sets a cursor, and reports whether it was elsewhere.
func (p *pass) moves(key, to string) bool {
	log := &p.status.Log
	if log.Cursors[key] == to {
		return false
	}
	if log.Cursors == nil {
		log.Cursors = map[string]string{}
	}
	log.Cursors[key] = to
	return true
}

func reasonOf(pod *health.PodState) string {
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		return "Completed"
	case pod.Reason == string(corev1.PodPending):
		return "Starting"
	}
	return cmp.Or(pod.Reason, "Ready")
}

// observe relays each change of a workload's pods, and each of their events, once.
func (s *step) observe(ctx context.Context, node *tosca.Node, workload types.UID) (seen observation) {
	target, err := s.reach(ctx, node.Namespace)
	survey := s.surveys[node.Namespace]
	if survey == nil && err == nil {
		survey, err = health.TakeSurvey(ctx, target.Cluster.Clientset, node.Namespace)
		s.surveys[node.Namespace], s.surveyedAt = survey, time.Now()
	}
	if err != nil {
		return observation{err: err}
	}
	seen.pods = survey.Pods(workload)
	for i := range seen.pods {
		pod := &seen.pods[i]
		if pod.Reason != "" && (seen.worst == nil || pod.Hopeless || pod.Crashed && !seen.worst.Hopeless) {
			seen.worst = pod
		}
		line := fmt.Sprintf("Pod status : %s : %s -> %s", pod.Name, pod.Status.Phase, reasonOf(pod))
		if !s.moves(fmt.Sprintf("pod %.8s", pod.UID), fmt.Sprintf("%.4x", sha256.Sum256([]byte(line)))) {
			continue
		}
		s.relay(ctx, time.Now(), v1alpha1.LevelInfo, line)
		// All of a Job's output is relayed anyway.
		if pod.Crashed && node.Kind != tosca.Job {
			if lines := pod.LastLines(ctx, target.Cluster.Clientset); len(lines) > 0 {
				s.relay(ctx, time.Now(), v1alpha1.LevelWarn, fmt.Sprintf("Last lines of pod %s, container %s:\n%s", pod.Name, pod.Container, strings.Join(lines, "\n")))
			}
		}
	}
	s.relayEvents(ctx, fmt.Sprintf("events %.8s", workload), survey.Events(workload))
	return seen
}

// relayEvents leaves out those from before the step, and an event's repetitions.
func (s *step) relayEvents(ctx context.Context, key string, events []corev1.Event) {
	last, _ := strconv.ParseUint(s.status.Log.Cursors[key], 10, 64) // none is the start
	newest := last
	for _, e := range events {
		version, _ := strconv.ParseUint(e.ResourceVersion, 10, 64) // the API server's are numbers
		old := e.CreationTimestamp.Add(time.Second).Before(s.task.StartedAt.Time)
		if version <= last || old || e.Count > 1 && last > 0 && e.CreationTimestamp.Add(slowSurvey).Before(e.LastTimestamp.Time) {
			continue
		}
		level := v1alpha1.LevelDebug
		if e.Type == corev1.EventTypeWarning {
			level = v1alpha1.LevelWarn
		}
		newest = max(newest, version)
		s.relay(ctx, time.Now(), level, fmt.Sprintf("%s %s: %s: %s", e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, e.Message))
	}
	if newest > last {
		s.moves(key, strconv.FormatUint(newest, 10))
	}
}
