// Package manifest reads the Kubernetes object in a resource_spec and brings it up to date.
package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"github.com/davit-io/davit/internal/tosca/document"
)

// The kinds that a topology may hold.
const (
	Deployment  = "Deployment"
	StatefulSet = "StatefulSet"
	Job         = "Job"
	Service     = "Service"
	Claim       = "PersistentVolumeClaim"
	ConfigMap   = "ConfigMap"
	Secret      = "Secret"
	Ingress     = "Ingress"
	Autoscaler  = "HorizontalPodAutoscaler"
)

// MaxSize is the most bytes that a manifest may have. An API server stores no larger object.
const MaxSize = 2 << 20

// An Object is a manifest as JSON has it.
type Object = map[string]any

var kinds = map[string]struct {
	version string
	example runtime.Object
}{
	Deployment:  {"apps/v1", &appsv1.Deployment{}},
	StatefulSet: {"apps/v1", &appsv1.StatefulSet{}},
	Job:         {"batch/v1", &batchv1.Job{}},
	Service:     {"v1", &corev1.Service{}},
	Claim:       {"v1", &corev1.PersistentVolumeClaim{}},
	ConfigMap:   {"v1", &corev1.ConfigMap{}},
	Secret:      {"v1", &corev1.Secret{}},
	Ingress:     {"networking.k8s.io/v1", &networkingv1.Ingress{}},
	Autoscaler:  {"autoscaling/v2", &autoscalingv2.HorizontalPodAutoscaler{}},
}

// APIVersion is the version in which a kind is served today.
func APIVersion(kind string) string { return kinds[kind].version }

// Parse reads one object from JSON or YAML.
func Parse(text string) (Object, error) {
	var object Object
	jsonErr := kjson.UnmarshalCaseSensitivePreserveInts([]byte(text), &object)
	if jsonErr == nil && object != nil {
		return object, nil
	}
	// Each node has a manifest, so the allowance for aliases follows its size.
	root, err := (&document.Parser{MaxAliased: 1000 + len(text)/8}).Parse("", []byte(text))
	if fault, is := errors.AsType[*document.Error](err); is {
		if syntax, offset := kjson.SyntaxErrorOffset(jsonErr); syntax && strings.HasPrefix(strings.TrimSpace(text), `{`) && strings.Contains(text, `":`) {
			return nil, fmt.Errorf("line %d of the manifest: not valid JSON: %w", 1+strings.Count(text[:max(offset-1, 0)], "\n"), jsonErr)
		}
		return nil, fmt.Errorf("line %d of the manifest: %s", max(fault.Line, 1), fault.Message)
	}
	if object, is := root.Typed().(Object); is {
		return object, nil
	}
	return nil, errors.New("the manifest must be one JSON or YAML object")
}

// Normalize checks a converted object against its kind. It returns it with quantities in the
// server's spelling and without the unknown fields, which the server would refuse, and names those.
func Normalize(object Object) (normal Object, unknown []error, err error) {
	typed := kinds[String(object, "kind")].example.DeepCopyObject()
	if String(object, "apiVersion") == autoscalingV1 {
		typed = &autoscalingv1.HorizontalPodAutoscaler{}
	}
	if hasExtremeQuantity(object, false) {
		return nil, nil, errExtreme
	}
	data, err := json.Marshal(object)
	if err != nil {
		return nil, nil, err
	}
	if unknown, err = kjson.UnmarshalStrict(data, typed, kjson.DisallowUnknownFields); err != nil {
		if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
			return nil, nil, fmt.Errorf("%s must be of the type %s, not %s", wrong.Field, wrong.Type, wrong.Value)
		}
		return nil, nil, err
	}
	full, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, nil, err
	}
	restrict(full, object)
	return full, unknown, nil
}

// restrict removes the empty fields that Go's types add to what was written.
func restrict(full, written any) {
	switch full := full.(type) {
	case Object:
		fields, _ := written.(Object)
		for key, value := range full {
			if fields[key] == nil {
				delete(full, key)
			} else {
				restrict(value, fields[key])
			}
		}
	case []any:
		items, _ := written.([]any)
		for i := range min(len(full), len(items)) {
			restrict(full[i], items[i])
		}
	}
}
