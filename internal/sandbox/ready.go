package sandbox

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes"
)

const (
	pollInterval = 50 * time.Millisecond
	// checkTimeout keeps one unanswered request from using up a whole wait.
	checkTimeout = 10 * time.Second
	probeName    = "sandbox-probe"
)

// await repeats check until it succeeds or ctx ends.
func await(ctx context.Context, what string, check func(context.Context) error) error {
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	var last error
	for {
		attempt, cancel := context.WithTimeout(ctx, checkTimeout)
		err := check(attempt)
		cancel()
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s (%w): %w", what, last, context.Cause(ctx))
		case <-tick.C:
		}
	}
}

func apiServerReady(ctx context.Context, client kubernetes.Interface) error {
	if err := client.CoreV1().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error(); err != nil {
		return err
	}
	_, err := client.CoreV1().Namespaces().Get(ctx, metav1.NamespaceDefault, metav1.GetOptions{})
	return err
}

// awaitUsable sees each controller that callers depend on do its job once.
func awaitUsable(ctx context.Context, client kubernetes.Interface) error {
	for _, step := range []struct {
		what  string
		check func(context.Context, kubernetes.Interface) error
	}{
		{"the default ServiceAccount", hasServiceAccount},
		{"the nodes", nodesSchedulable},
		{"a first pod to run", probeRan},
		{"an owner to be set on the first pod", orphanProbe},
		{"the garbage collector", probeCollected},
	} {
		if err := await(ctx, step.what, func(ctx context.Context) error { return step.check(ctx, client) }); err != nil {
			return err
		}
	}
	return nil
}

func hasServiceAccount(ctx context.Context, client kubernetes.Interface) error {
	_, err := client.CoreV1().ServiceAccounts(metav1.NamespaceDefault).Get(ctx, "default", metav1.GetOptions{})
	return err
}

func nodesSchedulable(ctx context.Context, client kubernetes.Interface) error {
	nodes, err := client.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, node := range nodes.Items {
		// A node is created with the not-ready taint, and loses it once it is ready.
		if len(node.Spec.Taints) > 0 {
			return fmt.Errorf("node %s has the taint %s", node.Name, node.Spec.Taints[0].Key)
		}
	}
	return nil
}

func probeRan(ctx context.Context, client kubernetes.Interface) error {
	pods := client.CoreV1().Pods(metav1.NamespaceSystem)
	pod, err := pods.Get(ctx, probeName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		pod, err = pods.Create(ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: probeName},
			Spec: corev1.PodSpec{
				RestartPolicy: corev1.RestartPolicyNever,
				Containers:    []corev1.Container{{Name: "probe", Image: "probe"}},
			},
		}, metav1.CreateOptions{})
	}
	if err == nil && pod.Status.Phase != corev1.PodSucceeded {
		return fmt.Errorf("it is %s", pod.Status.Phase)
	}
	return err
}

// orphanProbe gives the probe an owner that does not exist.
func orphanProbe(ctx context.Context, client kubernetes.Interface) error {
	pods := client.CoreV1().Pods(metav1.NamespaceSystem)
	pod, err := pods.Get(ctx, probeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: probeName, UID: uuid.NewUUID()}}
	_, err = pods.Update(ctx, pod, metav1.UpdateOptions{})
	return err
}

func probeCollected(ctx context.Context, client kubernetes.Interface) error {
	_, err := client.CoreV1().Pods(metav1.NamespaceSystem).Get(ctx, probeName, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err == nil:
		return errors.New("a pod without its owner is still there")
	}
	return err
}
