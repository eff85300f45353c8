package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
)

// A Survey has a namespace's pods and events, so that watching many workloads takes three requests.
type Survey struct {
	pods   []corev1.Pod
	events []corev1.Event
	// owners has the controller of each pod and ReplicaSet.
	owners map[types.UID]types.UID
	// newest has each Deployment's newest ReplicaSet.
	newest map[types.UID]*appsv1.ReplicaSet
}

// TakeSurvey does without what may not be read, but for the pods.
func TakeSurvey(ctx context.Context, cs kubernetes.Interface, namespace string) (*Survey, error) {
	pods, err := cs.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the pods of namespace %s: %w", namespace, err)
	}
	s := &Survey{pods: pods.Items, owners: map[types.UID]types.UID{}, newest: map[types.UID]*appsv1.ReplicaSet{}}
	for i := range s.pods {
		s.owners[s.pods[i].UID] = controllerOf(&s.pods[i])
	}
	if sets, err := cs.AppsV1().ReplicaSets(namespace).List(ctx, metav1.ListOptions{}); err == nil {
		for i := range sets.Items {
			set, owner := &sets.Items[i], controllerOf(&sets.Items[i])
			if s.owners[set.UID] = owner; s.newest[owner] == nil || revision(set) > revision(s.newest[owner]) {
				s.newest[owner] = set
			}
		}
	}
	if events, err := cs.CoreV1().Events(namespace).List(ctx, metav1.ListOptions{}); err == nil {
		s.events = events.Items
	}
	return s, nil
}

func (s *Survey) belongs(uid, workload types.UID) bool {
	return workload != "" && (uid == workload || s.owners[uid] == workload || s.owners[s.owners[uid]] == workload)
}

// A PodState is a pod, and what is wrong with it.
type PodState struct {
	*corev1.Pod
	// Container and Reason are empty for a pod that works. Neither is masked.
	Container, Reason string
	// Crashed means that the container has ended badly, and Hopeless that it can never start.
	Crashed, Hopeless bool
}

// Pods lists those of a workload, oldest first. Of a Deployment it has those of the newest template.
func (s *Survey) Pods(workload types.UID) (states []PodState) {
	if set := s.newest[workload]; set != nil {
		workload = set.UID
	}
	for i := range s.pods {
		if pod := &s.pods[i]; s.belongs(pod.UID, workload) {
			f := faultOf(pod)
			word, _, _ := strings.Cut(f.reason, ":")
			states = append(states, PodState{
				Pod: pod, Container: f.container, Reason: clean(f.reason), Crashed: f.severity == crashed,
				Hopeless: pod.DeletionTimestamp == nil && (word == "InvalidImageName" || word == "ErrImageNeverPull"),
			})
		}
	}
	slices.SortFunc(states, func(a, b PodState) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return states
}

// Events lists those of an object and of what it owns, oldest first.
func (s *Survey) Events(workload types.UID) []corev1.Event {
	own := slices.DeleteFunc(slices.Clone(s.events), func(e corev1.Event) bool { return !s.belongs(e.InvolvedObject.UID, workload) })
	slices.SortStableFunc(own, func(a, b corev1.Event) int { return lastSeen(&a).Compare(lastSeen(&b)) })
	return own
}

// LastLines gives the end of the log of the container at fault.
func (p PodState) LastLines(ctx context.Context, cs kubernetes.Interface) []string {
	return logOf(ctx, cs, p.Pod, p.Container, faultOf(p.Pod).previous)
}
