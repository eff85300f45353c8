package client

import (
	"cmp"
	"context"
	"fmt"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// adopt points the Instance at the Helm release of its name.
func (d *deployment) adopt(ctx context.Context, inst *v1alpha1.Instance, isNew bool) error {
	records, err := d.client.recordsOf(ctx, inst)
	if err != nil {
		return err
	}
	asked := d.Settings.StorageNamespace
	if isNew {
		records.Namespace = cmp.Or(asked, records.Namespace)
	}
	looked := records.Namespace
	headers, err := records.List(ctx)
	// Flux keeps the records beside the HelmRelease, which is where its user would put the Instance.
	if err == nil && !headers.Installed() && isNew && asked == "" && records.Namespace != inst.Namespace {
		records.Namespace = inst.Namespace
		headers, err = records.List(ctx)
	}
	switch {
	case err != nil:
		return err
	case !headers.Installed() && inst.Spec.TakeOwnership && d.chart.given():
		return nil
	case !headers.Installed():
		return fmt.Errorf("there is no Helm release %s in namespace %s on %s: to take over objects that have no Helm record, name their chart and add --take-ownership",
			records.Name, looked, ClusterName(inst.Spec.Cluster))
	}
	inst.Spec.Adopt = true
	if !isNew {
		return nil
	}
	newest, err := records.Get(ctx, headers.Newest().Revision)
	if err != nil {
		return err
	}
	return place(inst, cmp.Or(newest.Namespace, records.Namespace), records.Namespace)
}

// place says where an adopted release has its objects and its records. Flux can keep them apart.
func place(inst *v1alpha1.Instance, objects, records string) error {
	if asked := inst.Spec.TargetNamespace; asked != "" && asked != objects {
		return fmt.Errorf("the Helm release %s is in namespace %s, and cannot move to %s", inst.ReleaseName(), objects, asked)
	}
	if objects != inst.ReleaseNamespace() {
		inst.Spec.TargetNamespace = objects
	}
	if records != objects {
		inst.Spec.StorageNamespace = records
	}
	inst.Status.Place.Namespace, inst.Status.Place.StorageNamespace = objects, records
	return nil
}
