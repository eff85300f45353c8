package simulation_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

func TestMain(m *testing.M) { os.Exit(sandboxtest.Main(m)) }

// A fixture is a namespace of one parallel test.
type fixture struct {
	kubernetes.Interface
	ns   string
	pods typedcorev1.PodInterface
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	client := kubernetes.NewForConfigOrDie(sandboxtest.Shared(t).RESTConfig())
	ns := sandboxtest.Namespace(t)
	return fixture{Interface: client, ns: ns, pods: client.CoreV1().Pods(ns)}
}

func newPod(policy corev1.RestartPolicy, annotations map[string]string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "pod", Annotations: annotations, Labels: map[string]string{"app": "test"}},
		Spec:       corev1.PodSpec{RestartPolicy: policy, Containers: []corev1.Container{{Name: "main", Image: "app:1"}}},
	}
}

func templateOf(pod *corev1.Pod) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations}, Spec: pod.Spec}
}

type objects[T any] interface {
	Create(context.Context, T, metav1.CreateOptions) (T, error)
	Get(context.Context, string, metav1.GetOptions) (T, error)
}

func create[T any](t *testing.T, client objects[T], obj T) T {
	t.Helper()
	obj, err := client.Create(t.Context(), obj, metav1.CreateOptions{})
	check(t, err)
	return obj
}

func awaitObject[T any](t *testing.T, client objects[T], name string, done func(T) bool) (obj T) {
	t.Helper()
	sandboxtest.Eventually(t, name, func() (ok bool, err error) {
		if obj, err = client.Get(t.Context(), name, metav1.GetOptions{}); err == nil && !done(obj) {
			err = fmt.Errorf("it is %v", obj)
		}
		return true, err
	})
	return obj
}

func awaitGone[T any](t *testing.T, client objects[T], name string) {
	t.Helper()
	sandboxtest.Eventually(t, name+" to go", func() (bool, error) {
		_, err := client.Get(t.Context(), name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return true, nil
		}
		return false, err
	})
}

func inPhase(phase corev1.PodPhase) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return pod.Status.Phase == phase }
}

func ready(pod *corev1.Pod) bool {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady {
			return c.Status == corev1.ConditionTrue
		}
	}
	return false
}

func waiting(reason string) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool {
		all := pod.Status.ContainerStatuses
		return len(all) > 0 && all[0].State.Waiting != nil && all[0].State.Waiting.Reason == reason
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
