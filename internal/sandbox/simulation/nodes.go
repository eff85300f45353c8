package simulation

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	nodestages "sigs.k8s.io/kwok/kustomize/stage/node/fast"
	"sigs.k8s.io/kwok/pkg/apis/internalversion"
	kwokv1alpha1 "sigs.k8s.io/kwok/pkg/apis/v1alpha1"
	"sigs.k8s.io/kwok/pkg/config/resources"
	"sigs.k8s.io/kwok/pkg/kwok/controllers"
	"sigs.k8s.io/kwok/pkg/utils/informer"
	"sigs.k8s.io/kwok/pkg/utils/lifecycle"
	"sigs.k8s.io/yaml"
)

// simulateNodes has kwok make every Node ready, whoever creates it.
func (s *simulator) simulateNodes(ctx context.Context) error {
	stages, err := nodeLifecycle()
	if err != nil {
		return fmt.Errorf("load kwok's node stage: %w", err)
	}
	nodes, err := controllers.NewNodeController(controllers.NodeControllerConfig{
		TypedClient:          s.client,
		NodePort:             kubeletPort,
		Lifecycle:            resources.NewStaticGetter(stages),
		PlayStageParallelism: workers,
		// kwok's own function gives every node the same address.
		FuncMap: map[string]any{"NodeIP": newAddressPool(nodeRange).next},
	})
	if err != nil {
		return err
	}
	events := make(chan informer.Event[*corev1.Node], workers)
	if err := nodes.Start(ctx, events); err != nil {
		return err
	}
	return informer.NewInformer[*corev1.Node, *corev1.NodeList](s.client.CoreV1().Nodes()).Watch(ctx, informer.Option{}, events)
}

func nodeLifecycle() (lifecycle.Lifecycle, error) {
	var stage kwokv1alpha1.Stage
	if err := yaml.Unmarshal([]byte(nodestages.DefaultNodeInit), &stage); err != nil {
		return nil, err
	}
	kwokv1alpha1.SetObjectDefaults_Stage(&stage)
	internal, err := internalversion.ConvertToInternalStage(&stage)
	if err != nil {
		return nil, err
	}
	return lifecycle.NewLifecycle([]*internalversion.Stage{internal})
}

func (s *simulator) createNodes(ctx context.Context, count int) error {
	version, err := s.client.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	for i := range count {
		if _, err := s.client.CoreV1().Nodes().Create(ctx, newNode(i, version.GitVersion), metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// newNode is amd64 on every machine, since that is what charts select and nothing runs on it.
func newNode(index int, kubeletVersion string) *corev1.Node {
	name := fmt.Sprintf("node-%d", index+1)
	capacity := corev1.ResourceList{
		corev1.ResourceCPU:              resource.MustParse("10k"),
		corev1.ResourceMemory:           resource.MustParse("100Ti"),
		corev1.ResourceEphemeralStorage: resource.MustParse("1Pi"),
		corev1.ResourcePods:             resource.MustParse("100k"),
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			corev1.LabelHostname:           name,
			corev1.LabelOSStable:           "linux",
			corev1.LabelArchStable:         "amd64",
			"beta.kubernetes.io/os":        "linux",
			"beta.kubernetes.io/arch":      "amd64",
			corev1.LabelInstanceTypeStable: "simulated",
			corev1.LabelTopologyRegion:     "sandbox",
			corev1.LabelTopologyZone:       fmt.Sprintf("sandbox-%c", 'a'+index%3),
		}},
		Status: corev1.NodeStatus{
			Capacity:    capacity,
			Allocatable: capacity,
			NodeInfo:    corev1.NodeSystemInfo{KubeletVersion: kubeletVersion},
		},
	}
}

func nodeIP(node *corev1.Node) (string, bool) {
	for _, addr := range node.Status.Addresses {
		if addr.Type == corev1.NodeInternalIP {
			return addr.Address, true
		}
	}
	return "", false
}
