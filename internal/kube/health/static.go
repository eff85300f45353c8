package health

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

var staticKinds = map[string][]string{
	"": {
		"ConfigMap", "Endpoints", "LimitRange", "Namespace", "PersistentVolume", "PodTemplate",
		"ResourceQuota", "Secret", "Service", "ServiceAccount",
	},
	"admissionregistration.k8s.io": {
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	},
	"apiregistration.k8s.io":       {"APIService"},
	"apps":                         {"ControllerRevision"},
	"autoscaling":                  {"HorizontalPodAutoscaler"},
	"batch":                        {"CronJob"},
	"coordination.k8s.io":          {"Lease"},
	"discovery.k8s.io":             {"EndpointSlice"},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"networking.k8s.io":            {"Ingress", "IngressClass", "NetworkPolicy"},
	"node.k8s.io":                  {"RuntimeClass"},
	"policy":                       {"PodSecurityPolicy"},
	"rbac.authorization.k8s.io":    {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"resource.k8s.io":              {"DeviceClass", "ResourceClaimTemplate"},
	"scheduling.k8s.io":            {"PriorityClass"},
	"storage.k8s.io":               {"CSIDriver", "StorageClass", "VolumeAttributesClass"},
}

// Static reports whether objects of a built-in kind are ready as soon as they exist,
// so that nobody need read them back. As in Helm, that includes a Service or an Ingress
// that has no outside address yet, and an APIService that does not answer yet.
func Static(kind schema.GroupKind) bool {
	return slices.Contains(staticKinds[kind.Group], kind.Kind)
}
