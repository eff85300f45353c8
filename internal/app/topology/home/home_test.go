package home

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestAClaimKeepsTheNamespaceUnlessItsOwnerGoes(t *testing.T) {
	topology := &v1alpha1.Topology{Status: v1alpha1.TopologyStatus{Namespace: "shop"}}
	for owner, kept := range map[metav1.OwnerReference]bool{
		{Kind: "StatefulSet", Name: "ours"}: false, {Kind: "Pod", Name: "any"}: false,
		{Kind: "StatefulSet", Name: "theirs"}: true, {Kind: "Database", Name: "ours"}: true,
	} {
		claims := []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data", OwnerReferences: []metav1.OwnerReference{owner}}}}
		if why := WhyKeep(topology, claims, nil, func(ref v1alpha1.ObjectRef) bool { return ref.Name == "ours" }); (why != "") != kept {
			t.Errorf("with the owner %s %s: %q", owner.Kind, owner.Name, why)
		}
	}
}
