package depend

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	services "github.com/davit-io/davit/api/services/v1"
)

// A kind is one that an Instance can depend on.
type kind struct {
	object, list reflect.Type
	namespaced   bool
}

func (k kind) newObject() client.Object { return reflect.New(k.object).Interface().(client.Object) }
func (k kind) newList() client.ObjectList {
	return reflect.New(k.list).Interface().(client.ObjectList)
}

var serviceKinds = map[string]kind{
	services.InstanceKind: {reflect.TypeFor[services.ServiceInstance](), reflect.TypeFor[services.ServiceInstanceList](), true},
	services.BindingKind:  {reflect.TypeFor[services.ServiceBinding](), reflect.TypeFor[services.ServiceBindingList](), true},
}

// A waiter is an object that cannot be ready before others are, and so may be part of a cycle.
type waiter interface {
	WaitsFor() []v1alpha1.Dependency
}

func edgesOf(object client.Object) []node {
	if w, ok := object.(waiter); ok {
		return nodesOf(w.WaitsFor())
	}
	return nil
}

// kindsOf finds davit's kinds that have conditions and that the hub serves, by name.
func kindsOf(scheme *runtime.Scheme, mapper meta.RESTMapper) (map[string]kind, error) {
	kinds, types := map[string]kind{}, scheme.KnownTypes(v1alpha1.GroupVersion)
	for name, object := range types {
		status, ok := object.FieldByName("Status")
		if !ok || status.Type.Kind() != reflect.Struct {
			continue
		}
		if conditions, _ := status.Type.FieldByName("Conditions"); conditions.Type != reflect.TypeFor[[]metav1.Condition]() {
			continue
		}
		mapping, err := mapper.RESTMapping(v1alpha1.GroupVersion.WithKind(name).GroupKind(), v1alpha1.GroupVersion.Version)
		if meta.IsNoMatchError(err) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("looking for the kind %s: %w", name, err)
		}
		kinds[name] = kind{object: object, list: types[name+"List"], namespaced: mapping.Scope.Name() == meta.RESTScopeNameNamespace}
	}
	return kinds, nil
}

// unreadiness completes "waiting for Instance db, which …", and is empty for an object that is ready.
// It gives the reason and not the message, which changes often, and which for a Cluster is no tenant's business.
func unreadiness(object client.Object) string {
	if object == nil {
		return "does not exist"
	}
	conditions, _ := reflect.TypeAssert[[]metav1.Condition](reflect.ValueOf(object).Elem().FieldByName("Status").FieldByName("Conditions"))
	switch ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady); {
	case object.GetDeletionTimestamp() != nil:
		return "is being deleted"
	case ready == nil || ready.ObservedGeneration != object.GetGeneration():
		return notReady(v1alpha1.ReasonProgressing)
	case ready.Status != metav1.ConditionTrue:
		return notReady(ready.Reason)
	default:
		return ""
	}
}

func notReady(reason string) string { return "is not ready (" + reason + ")" }
