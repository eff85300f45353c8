package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

const autoscalingV1 = "autoscaling/v1"

var removed = map[string][]string{
	Deployment:  {"extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"},
	StatefulSet: {"extensions/v1beta1", "apps/v1beta1", "apps/v1beta2"},
	Ingress:     {"extensions/v1beta1", "networking.k8s.io/v1beta1"},
	Autoscaler:  {"autoscaling/v2alpha1", "autoscaling/v2beta1", "autoscaling/v2beta2"},
}

// Convert makes an object of one of the package's kinds fit for today's servers, in place.
// It returns the removed API version that the object had, if any.
func Convert(object Object) (from string, err error) {
	kind := String(object, "kind")
	switch written := String(object, "apiVersion"); {
	case kind == Autoscaler && written == autoscalingV1:
		return "", convertAutoscaler(object, "")
	case slices.Contains(removed[kind], written):
		from = written
	case written != "" && written != APIVersion(kind):
		return "", fmt.Errorf("a %s in %s is not supported: use %s", kind, written, APIVersion(kind))
	}
	object["apiVersion"] = APIVersion(kind)
	dropServerFields(object)
	switch kind {
	case Deployment, StatefulSet:
		err = convertWorkload(object, from)
	case Ingress:
		convertIngress(object)
	case Autoscaler:
		err = convertAutoscaler(object, from)
	case Job:
		if path := []string{"spec", "template", "spec", "restartPolicy"}; String(object, path...) != "OnFailure" {
			Set(object, "Never", path...)
		}
	}
	return from, err
}

// dropServerFields removes what a manifest copied from a cluster brings along.
func dropServerFields(object Object) {
	delete(object, "status")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "selfLink", "managedFields"} {
		delete(Map(object, "metadata"), key)
	}
}

func convertWorkload(object Object, from string) error {
	delete(Map(object, "spec"), "rollbackTo")
	Default(object, int64(1), "spec", "replicas")
	if from == "apps/v1beta1" && object["kind"] == StatefulSet {
		Default(object, Object{"type": "OnDelete"}, "spec", "updateStrategy")
	}
	if Get(object, "spec", "selector") != nil {
		return nil
	}
	labels := Map(object, "spec", "template", "metadata", "labels")
	if len(labels) == 0 {
		return errors.New("there is no spec.selector, and no labels in spec.template.metadata to make one from")
	}
	Set(object, maps.Clone(labels), "spec", "selector", "matchLabels")
	return nil
}

func convertIngress(object Object) {
	spec := Map(object, "spec")
	if backend := Map(spec, "backend"); backend != nil {
		spec["defaultBackend"] = backend
		delete(spec, "backend")
	}
	convertBackend(Map(spec, "defaultBackend"))
	for _, rule := range Maps(spec, "rules") {
		for _, path := range Maps(rule, "http", "paths") {
			Default(path, "ImplementationSpecific", "pathType")
			convertBackend(Map(path, "backend"))
		}
	}
}

func convertBackend(backend Object) {
	if name := backend["serviceName"]; name != nil {
		Set(backend, name, "service", "name")
	}
	if port := backend["servicePort"]; port != nil {
		key := "number"
		if text, is := port.(string); is {
			if number, err := strconv.ParseInt(text, 10, 32); err == nil {
				port = number
			} else {
				key = "name"
			}
		}
		Set(backend, port, "service", "port", key)
	}
	delete(backend, "serviceName")
	delete(backend, "servicePort")
}

func convertAutoscaler(object Object, from string) error {
	target := Map(object, "spec", "scaleTargetRef")
	if kind, version := String(target, "kind"), String(target, "apiVersion"); removed[kind] != nil && (version == "" || slices.Contains(removed[kind], version)) {
		target["apiVersion"] = APIVersion(kind)
	}
	for _, metric := range Maps(object, "spec", "metrics") {
		if kind := String(metric, "type"); kind != "Resource" && from != "" && from != "autoscaling/v2beta2" {
			return fmt.Errorf("a metric of the type %q cannot be converted from %s: write it in autoscaling/v2", kind, from)
		}
		resource := Map(metric, "resource")
		if value := resource["targetAverageUtilization"]; value != nil {
			resource["target"] = Object{"type": "Utilization", "averageUtilization": value}
		} else if value := resource["targetAverageValue"]; value != nil {
			resource["target"] = Object{"type": "AverageValue", "averageValue": value}
		}
		delete(resource, "targetAverageUtilization")
		delete(resource, "targetAverageValue")
	}
	return nil
}
