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

// simulateNodes has kwok make every Node ready, whoever creates it, but for one with the annotation Fail.
func (s *simulator) simulateNodes(ctx context.Context) error {
	stages, err := nodeLifecycle()
	if err != nil {
		return fmt.Errorf("load kwok's node stage: %w", err)
	}
	nodes, err := controllers.NewNodeController(controllers.NodeControllerConfig{
		TypedClient:                           s.client,
		DisregardStatusWithAnnotationSelector: Fail + "=true",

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
		node := NewNode(NodeName(i), fmt.Sprintf("sandbox-%c", 'a'+i%3))
		node.Status.NodeInfo.KubeletVersion = version.GitVersion
		if _, err := s.client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// NodeName names the nodes that a cluster starts with, from 0 on.
func NodeName(index int) string { return fmt.Sprintf("node-%d", index+1) }

// NewNode is amd64 on every machine, since that is what charts select and nothing runs on it.
func NewNode(name, zone string) *corev1.Node {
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
			corev1.LabelTopologyZone:       zone,
		}},
		Status: corev1.NodeStatus{Capacity: capacity, Allocatable: capacity},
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
