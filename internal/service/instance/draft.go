package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/provider"
)

// Digest covers the fields that a provision or an update is made from, and those that choose the credentials. It must never change.
func Digest(inst *services.ServiceInstance) string {
	spec := &inst.Spec
	return lifecycle.PlainDigest(choiceText(inst), inst.ExternalName(), spec.Parameters, spec.ParametersFrom, spec.MaintenanceVersion, spec.BTPAccessCredentialsSecret)
}

func choiceText(inst *services.ServiceInstance) string {
	spec := &inst.Spec
	return strings.TrimRight(strings.Join([]string{spec.ServiceOfferingName, spec.ServicePlanName, spec.DataCenter, spec.ServicePlanID}, "/"), "/")
}

// planOf finds the plan that an instance's spec names. While the names are those that it was made with, so is the plan, even if the catalog has dropped it.
func planOf(ctx context.Context, server provider.Provider, inst *services.ServiceInstance) (*provider.Plan, error) {
	spec, j := &inst.Spec, cmp.Or(inst.Status.Journal, &services.Journal{})
	if !j.Made || j.Applied.PlanID == "" || j.Applied.Choice != choiceText(inst) {
		return server.Plan(ctx, provider.Choice{Offering: spec.ServiceOfferingName, Plan: spec.ServicePlanName, DataCenter: spec.DataCenter, ID: spec.ServicePlanID})
	}
	return AppliedPlan(ctx, server, inst)
}

// AppliedPlan finds the plan that an instance has.
func AppliedPlan(ctx context.Context, server provider.Provider, inst *services.ServiceInstance) (*provider.Plan, error) {
	applied := cmp.Or(inst.Status.Journal, &services.Journal{}).Applied
	unlisted := &provider.Plan{OfferingID: applied.OfferingID, ID: applied.PlanID, Bindable: true, MaintenanceVersion: applied.MaintenanceVersion}
	if applied.PlanID == "" {
		return unlisted, nil
	}
	plan, err := server.Plan(ctx, provider.Choice{ID: applied.PlanID})
	if isUnlisted(err) {
		return unlisted, nil
	}
	return plan, err
}

// Draft works out a provision or an update.
func Draft(ctx context.Context, server provider.Provider, inst *services.ServiceInstance, op services.OperationType) (lifecycle.Draft, error) {
	if spec := &inst.Spec; spec.Broker != "" && spec.DataCenter+spec.BTPAccessCredentialsSecret != "" {
		return lifecycle.Draft{}, lifecycle.Final(errors.New("dataCenter and btpAccessCredentialsSecret are for Service Manager: leave them out, or leave out broker"))
	}
	plan, err := planOf(ctx, server, inst)
	if err != nil {
		return lifecycle.Draft{}, err
	}
	draft := lifecycle.Draft{Schema: plan.Schemas.Create, Terms: services.Terms{
		Choice: choiceText(inst), Name: inst.ExternalName(), OfferingID: plan.OfferingID, PlanID: plan.ID, MaintenanceVersion: plan.MaintenanceVersion,
	}}
	wanted := inst.Spec.MaintenanceVersion
	if op == services.Update {
		draft.Schema = plan.Schemas.Update
		// A newer version in the catalog is an upgrade, which only the spec asks for.
		if applied := cmp.Or(inst.Status.Journal, &services.Journal{}).Applied; applied.PlanID == plan.ID && cmp.Or(wanted, applied.MaintenanceVersion) == applied.MaintenanceVersion {
			draft.MaintenanceVersion = applied.MaintenanceVersion
		}
	}
	if wanted != "" && wanted != draft.MaintenanceVersion {
		return draft, fmt.Errorf("maintenanceVersion is %s, but the catalog offers %s", wanted, cmp.Or(plan.MaintenanceVersion, "no version of this plan"))
	}
	return draft, nil
}
