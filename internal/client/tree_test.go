package client

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// object has its name for a UID, and no pods to wait for.
func object(apiVersion, kind, name, owner string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind, "spec": map[string]any{"replicas": int64(0)}}}
	obj.SetNamespace("shop")
	obj.SetName(name)
	obj.SetUID(types.UID(name))
	if owner != "" {
		obj.SetOwnerReferences([]metav1.OwnerReference{{UID: types.UID(owner)}})
	}
	return obj
}

func seen(obj *unstructured.Unstructured) sighting {
	return sighting{ref: v1alpha1.ObjectRef{Group: obj.GroupVersionKind().Group, Kind: obj.GetKind(), Namespace: "shop", Name: obj.GetName()}, live: obj}
}

func outline(objects []Object) string {
	var words []string
	for _, o := range objects {
		word := o.Name
		if o.State == ObjectMissing || o.State == ObjectUnknown {
			word += ":" + string(o.State)
		}
		if len(o.Owns) > 0 {
			word += "(" + outline(o.Owns) + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestArrange(t *testing.T) {
	type objects = []*unstructured.Unstructured
	pod := func(name, owner string) *unstructured.Unstructured { return object("v1", "Pod", name, owner) }
	set := func(name, owner string) *unstructured.Unstructured {
		return object("apps/v1", "ReplicaSet", name, owner)
	}
	widget := func(name, owner string) *unstructured.Unstructured {
		return object("example.test/v1", "Widget", name, owner)
	}
	web := seen(object("apps/v1", "Deployment", "web", ""))
	tests := map[string]struct {
		inventory []sighting
		others    objects
		want      string
	}{
		"an old ReplicaSet shows only while it has pods": {[]sighting{web}, objects{set("old", "web"), set("going", "web"), pod("p", "going")}, "web(going(p))"},
		"another's pod is left out":                      {[]sighting{web}, objects{pod("p", "else")}, "web"},
		"an object of the manifest shows once":           {[]sighting{web, seen(pod("p", "web"))}, objects{pod("p", "web")}, "web p"},
		"an extra object comes with what it owns":        {[]sighting{web}, objects{widget("a", "b"), widget("b", ""), pod("p", "a")}, "web b(a(p))"},
		"a cycle of owners ends":                         {nil, objects{widget("a", "b"), widget("b", "a")}, "a(b)"},
		"absent is not the same as unreadable": {
			[]sighting{{ref: v1alpha1.ObjectRef{Name: "gone"}}, {ref: v1alpha1.ObjectRef{Name: "hidden"}, err: errors.New("no")}}, nil, "gone:Missing hidden:Unknown",
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got := outline(arrange(tt.inventory, tt.others, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == "Widget" }))
			if got != tt.want {
				t.Errorf("arrange() = %q, want %q", got, tt.want)
			}
		})
	}
}

func TestSearchesFor(t *testing.T) {
	workload := func(kind, tier string) sighting {
		obj := object("apps/v1", kind, tier, "")
		obj.Object["spec"] = map[string]any{"selector": map[string]any{"matchLabels": map[string]any{"app": "shop", "tier": tier}}}
		return seen(obj)
	}
	tests := map[string]struct {
		inventory []sighting
		want      map[string]string
	}{
		"what runs no pods needs none": {[]sighting{seen(object("networking.k8s.io/v1", "Ingress", "web", ""))}, map[string]string{}},
		"workloads share one list": {
			[]sighting{workload("Deployment", "web"), workload("StatefulSet", "db")},
			map[string]string{"Pod": "app=shop", "ReplicaSet": "app=shop,tier=web"},
		},
		"a custom resource may own any workload": {
			[]sighting{seen(object("example.test/v1", "Widget", "w", "")), workload("Deployment", "web")},
			map[string]string{"Pod": "", "ReplicaSet": "", "Deployment": "", "StatefulSet": "", "DaemonSet": "", "Job": ""},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got := map[string]string{}
			for at, selector := range searchesFor(tt.inventory) {
				got[at.kind.Kind] = fmt.Sprint(selector)
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("searchesFor() (-want +got):\n%s", diff)
			}
		})
	}
}
