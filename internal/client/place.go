package client

import (
	"cmp"
	"fmt"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/kube/fleet"
)

// ClusterName names a place's cluster in a sentence.
func ClusterName(cluster string) string { return cmp.Or(cluster, "the hub") }

// CheckClusterName refuses what cannot name a Cluster. Nil and the hub's empty name pass.
func CheckClusterName(name *string) error {
	if name != nil && *name != "" && !fleet.IsName(*name) {
		return fmt.Errorf("%.80q is no valid name of a Cluster: `davit cluster list` shows those that there are", *name)
	}
	return nil
}

// CheckPlace refuses an Instance whose release is not on the given cluster, which is empty for the hub.
func CheckPlace(inst *v1alpha1.Instance, cluster string) error {
	if at := inst.Place().Cluster; at != cluster {
		return fmt.Errorf("%s is on %s, not on %s", KeyOf(inst), ClusterName(at), ClusterName(cluster))
	}
	return nil
}

// moveCommand spells the command that takes a release to a cluster and a namespace.
func moveCommand(inst *v1alpha1.Instance, cluster, namespace string) string {
	var flags []string
	switch at := inst.Place(); {
	case cluster == at.Cluster && namespace != at.Namespace:
	case cluster == "":
		flags = []string{"--hub"}
	default:
		flags = []string{"--cluster", cluster}
	}
	if namespace != inst.ReleaseNamespace() {
		flags = append(flags, "--target-namespace", namespace)
	}
	return Command("move", inst, flags...)
}

// checkStays keeps an upgrade from relocating a release.
func (s Settings) checkStays(inst *v1alpha1.Instance) error {
	at := inst.Place()
	cluster, namespace := *cmp.Or(s.Cluster, &at.Cluster), cmp.Or(s.TargetNamespace, at.Namespace)
	switch advice := "to move it, run " + moveCommand(inst, cluster, namespace); {
	case cluster != at.Cluster:
		return fmt.Errorf("%w: %s", CheckPlace(inst, cluster), advice)
	case namespace != at.Namespace:
		return fmt.Errorf("the release of %s is in namespace %s, not in %s: %s", KeyOf(inst), at.Namespace, namespace, advice)
	}
	return nil
}

// keepPlace keeps a release where it is, whatever the defaults of another Profile are.
func (d *draft) keepPlace(defaults v1alpha1.PlaceDefaults) {
	at, wanted := d.Place(), d.WantedPlace(defaults)
	if d.Spec.TargetNamespace == "" && wanted.Namespace != at.Namespace {
		d.Spec.TargetNamespace = at.Namespace
	}
	if d.Spec.ReleaseName == "" && wanted.ReleaseName != at.ReleaseName {
		d.Spec.ReleaseName = at.ReleaseName
	}
	if wanted != d.WantedPlace(defaults) {
		d.remarks = append(d.remarks, fmt.Sprintf("The release stays %s, although a new one would be %s", at, wanted))
	}
}

func samePlace(a, b v1alpha1.InstanceSpec) bool {
	return a.Cluster == b.Cluster && a.TargetNamespace == b.TargetNamespace && a.StorageNamespace == b.StorageNamespace && a.ReleaseName == b.ReleaseName
}
