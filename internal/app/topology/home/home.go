// Package home has the rules on a Topology's default namespace, for the operator and for previews.
package home

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/tosca"
)

// Chosen is empty until Choose has been asked.
func Chosen(t *v1alpha1.Topology) string { return cmp.Or(t.Status.Namespace, t.Spec.TargetNamespace) }

// Choose keeps two deployments from sharing a namespace that is generated. live is the one that the id names, or nil.
func Choose(t *v1alpha1.Topology, all []v1alpha1.Topology, live *metav1.PartialObjectMetadata) string {
	name := tosca.Namespace(t.ID())
	taken := slices.ContainsFunc(all, func(other v1alpha1.Topology) bool {
		// Of two that start together, the older gets it.
		earlier := t.UID == "" || cmp.Or(other.CreationTimestamp.Compare(t.CreationTimestamp.Time), cmp.Compare(other.UID, t.UID)) < 0
		wants := Chosen(&other) == "" && tosca.Namespace(other.ID()) == name && earlier
		return other.UID != t.UID && other.Spec.Cluster == t.Spec.Cluster && (wants || other.Status.Namespace == name)
	})
	if live != nil {
		owner := live.Annotations[member.OwnerAnnotation]
		taken = owner != member.Owner(t) && (taken || owner != "")
	}
	if taken {
		return tosca.HashedName(t.ID() + "." + t.Namespace)
	}
	return name
}

// WhyKeep is empty if deleting the default namespace destroys nothing that is to survive.
// claims are those in it, instances all on the hub, and goes tells of a claim or a StatefulSet whether it goes anyway.
func WhyKeep(t *v1alpha1.Topology, claims []corev1.PersistentVolumeClaim, instances []v1alpha1.Instance, goes func(v1alpha1.ObjectRef) bool) string {
	name := t.Status.Namespace
	if name == t.Namespace {
		return "it holds the Topology"
	}
	// A pod's own claim is scratch space.
	stays := func(owner metav1.OwnerReference) bool {
		return owner.Kind != "Pod" && (owner.Kind != "StatefulSet" || !goes(v1alpha1.ObjectRef{Group: "apps", Kind: owner.Kind, Namespace: name, Name: owner.Name}))
	}
	for i := range claims {
		claim := &claims[i]
		held := len(claim.OwnerReferences) == 0 || slices.ContainsFunc(claim.OwnerReferences, stays)
		if claim.DeletionTimestamp == nil && held && !goes(v1alpha1.ObjectRef{Kind: "PersistentVolumeClaim", Namespace: name, Name: claim.Name}) {
			return "it holds the claim " + claim.Name
		}
	}
	for i := range instances {
		inst := &instances[i]
		own := inst.Namespace == t.Namespace && inst.Labels[v1alpha1.TopologyLabel] == t.Name
		if place := inst.Status.Place; !own && place != nil && place.Cluster == t.Spec.Cluster && place.Namespace == name {
			return "it holds the release " + place.ReleaseName
		}
	}
	return ""
}
