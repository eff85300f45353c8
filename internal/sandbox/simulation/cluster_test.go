package simulation_test

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/internal/sandbox"
)

func newClaim(class *string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Name: "data"},
		Spec: corev1.PersistentVolumeClaimSpec{
			StorageClassName: class,
			AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}
}

func bound(claim *corev1.PersistentVolumeClaim) bool { return claim.Status.Phase == corev1.ClaimBound }

func TestWorkloadsRollOutAndGoWithTheirNamespace(t *testing.T) {
	f := newFixture(t)
	pod := newPod(corev1.RestartPolicyAlways, nil)
	pod.Spec.NodeSelector = map[string]string{corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64"}
	selector := &metav1.LabelSelector{MatchLabels: pod.Labels}
	sets, daemons := f.AppsV1().StatefulSets(f.ns), f.AppsV1().DaemonSets(f.ns)
	create(t, sets, &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec: appsv1.StatefulSetSpec{
			Replicas: new(int32(2)), Selector: selector, Template: templateOf(pod),
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*newClaim(nil)},
		},
	})
	pod.Spec.HostNetwork = true
	create(t, daemons, &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: "agent"},
		Spec:       appsv1.DaemonSetSpec{Selector: selector, Template: templateOf(pod)},
	})
	awaitObject(t, daemons, "agent", func(d *appsv1.DaemonSet) bool { return d.Status.NumberAvailable == sandbox.DefaultNodes })
	awaitObject(t, sets, "db", func(s *appsv1.StatefulSet) bool { return s.Status.AvailableReplicas == 2 })

	_, err := sets.Patch(t.Context(), "db", types.MergePatchType, []byte(`{"spec":{"template":{"metadata":{"labels":{"v":"2"}}}}}`), metav1.PatchOptions{})
	check(t, err)
	awaitObject(t, f.pods, "db-0", func(pod *corev1.Pod) bool { return pod.Labels["v"] == "2" && ready(pod) })

	check(t, f.CoreV1().Namespaces().Delete(t.Context(), f.ns, metav1.DeleteOptions{}))
	awaitGone(t, f.CoreV1().Namespaces(), f.ns)
}

func TestANodeAddedLaterRunsPods(t *testing.T) {
	f := newFixture(t)
	taint := corev1.Taint{Key: f.ns, Effect: corev1.TaintEffectNoSchedule}
	pod := newPod(corev1.RestartPolicyAlways, nil)
	pod.Spec.HostNetwork = true
	pod.Spec.NodeSelector = map[string]string{"pool": f.ns}
	pod.Spec.Tolerations = []corev1.Toleration{{Key: taint.Key, Operator: corev1.TolerationOpExists}}
	create(t, f.CoreV1().Nodes(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: f.ns, Labels: pod.Spec.NodeSelector},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{taint}},
	})
	create(t, f.pods, pod)
	if status := awaitObject(t, f.pods, "pod", ready).Status; status.PodIP != status.HostIP {
		t.Errorf("pod IP %s, want its host's, %s", status.PodIP, status.HostIP)
	}
	if log, err := f.pods.GetLogs("pod", &corev1.PodLogOptions{}).DoRaw(t.Context()); err != nil || string(log) != banner {
		t.Errorf("log = %q, %v; want %q", log, err, banner)
	}
}

func TestClaimsAreBoundAndTheirVolumesReclaimed(t *testing.T) {
	tests := map[string]*string{"of the default class": nil, "of no class": new(""), "of a class that comes later": new("later")}
	for name, class := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			claims := f.CoreV1().PersistentVolumeClaims(f.ns)
			if class == nil || *class == "" {
				create(t, claims, newClaim(class))
			} else {
				create(t, claims, newClaim(&f.ns))
				create(t, f.StorageV1().StorageClasses(), &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: f.ns}, Provisioner: "example.com/disks"})
			}
			volume := awaitObject(t, claims, "data", bound).Spec.VolumeName
			check(t, claims.Delete(t.Context(), "data", metav1.DeleteOptions{}))
			awaitGone(t, f.CoreV1().PersistentVolumes(), volume)
		})
	}
}

func TestAClaimGrows(t *testing.T) {
	f := newFixture(t)
	claims := f.CoreV1().PersistentVolumeClaims(f.ns)
	create(t, claims, newClaim(nil))
	awaitObject(t, claims, "data", bound)
	_, err := claims.Patch(t.Context(), "data", types.MergePatchType, []byte(`{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`), metav1.PatchOptions{})
	check(t, err)
	awaitObject(t, claims, "data", func(c *corev1.PersistentVolumeClaim) bool { return c.Status.Capacity.Storage().String() == "2Gi" })
}

func TestALoadBalancerHasAnAddressWhileItIsOne(t *testing.T) {
	f := newFixture(t)
	services := f.CoreV1().Services(f.ns)
	create(t, services, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "web"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 80}}},
	})
	awaitObject(t, services, "web", func(s *corev1.Service) bool { return len(s.Status.LoadBalancer.Ingress) == 1 })
	_, err := services.Patch(t.Context(), "web", types.MergePatchType, []byte(`{"spec":{"type":"ClusterIP"}}`), metav1.PatchOptions{})
	check(t, err)
	awaitObject(t, services, "web", func(s *corev1.Service) bool { return len(s.Status.LoadBalancer.Ingress) == 0 })
}
