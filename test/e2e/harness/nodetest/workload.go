package nodetest

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/simulation"
	"github.com/davit-io/davit/test/e2e/harness"
)

const appLabel = "app"

// PodTemplate is for pods that run on the first group, and take a moment to become ready.
func (s *Scene) PodTemplate(app string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{appLabel: app}, Annotations: map[string]string{simulation.StartAfter: "100ms"}},
		Spec: corev1.PodSpec{
			Containers:   []corev1.Container{{Name: app, Image: app}},
			NodeSelector: map[string]string{autoscaling.GroupLabel: s.Group},
			Tolerations:  []corev1.Toleration{{Key: harness.TestLabel, Value: s.Namespace}},
		},
	}
}

// Selector matches the pods of a PodTemplate.
func Selector(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{appLabel: app}}
}

// Deploy runs a Deployment on the first group, and waits until it is ready.
func (s *Scene) Deploy(app string, replicas int32, changes ...func(*corev1.PodSpec)) {
	s.t.Helper()
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: app}, Spec: appsv1.DeploymentSpec{Replicas: &replicas, Selector: Selector(app), Template: s.PodTemplate(app)}}
	for _, change := range changes {
		change(&deployment.Spec.Template.Spec)
	}
	s.Create(deployment)
	s.Eventually("Deployment "+app, func() bool { return s.Exists(app, deployment) && deployment.Status.ReadyReplicas == replicas })
}

// Budget creates or changes the PodDisruptionBudget of an app, and waits until that is in force.
func (s *Scene) Budget(app string, minAvailable int) {
	s.t.Helper()
	budget, spec := &policyv1.PodDisruptionBudget{}, policyv1.PodDisruptionBudgetSpec{Selector: Selector(app), MinAvailable: new(intstr.FromInt(minAvailable))}
	if s.Exists(app, budget) {
		s.Patch(app, budget, func() { budget.Spec = spec })
	} else {
		s.Create(&policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: app}, Spec: spec})
	}
	s.Eventually("the budget of "+app, func() bool { return s.Exists(app, budget) && budget.Status.ObservedGeneration == budget.Generation })
}

// Block puts a pod that its budget holds on the first group's n-th node, and returns its name. Budget("held", 0) lets it go.
func (s *Scene) Block(n int) string {
	s.t.Helper()
	template := s.PodTemplate("held")
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name, pod.Annotations, pod.Spec.NodeName = "held-"+s.Instances()[n].Node, nil, s.Instances()[n].Node
	s.Create(pod)
	s.Eventually("pod "+pod.Name, func() bool { return s.Exists(pod.Name, pod) && isServing(pod) })
	s.Budget("held", 100)
	return s.Namespace + "/" + pod.Name
}

// Pods lists an app's.
func (s *Scene) Pods(app string) []corev1.Pod {
	s.t.Helper()
	var pods corev1.PodList
	if err := s.Client.List(s.t.Context(), &pods, client.InNamespace(s.Namespace), client.MatchingLabels{appLabel: app}); err != nil {
		s.t.Fatal(err)
	}
	return pods.Items
}

func isServing(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
}
