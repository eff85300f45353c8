package onap

import (
	"cmp"
	"context"
	"net/http"
	"slices"
)

const stackLabel = "stack-name"

type directives struct {
	Attributes []struct {
		Name  string `json:"attribute_name"`
		Value string `json:"attribute_value"`
	} `json:"attributes"`
}

type workloadRequest struct {
	VNF           string `json:"generic-vnf-id"`
	Module        string `json:"vf-module-id"`
	Invariant     string `json:"vf-module-model-invariant-id"`
	Version       string `json:"vf-module-model-version-id"`
	Customization string `json:"vf-module-model-customization-id"`
	TemplateType  string `json:"template_type"`
	TemplateData  struct {
		StackName string `json:"stack_name"`
	} `json:"template_data"`
	SDNC directives `json:"sdnc_directives"`
	OOF  directives `json:"oof_directives"`
	User directives `json:"user_directives"`
}

func (*workloadRequest) ifEmpty() error { return errBodyEmpty }

type stack struct {
	ID     string `json:"id"`
	Status string `json:"stack_status"`
}

type stackList struct {
	Stacks []stack `json:"stacks" openapi:"notNull"`
}

type workload struct {
	TemplateType string     `json:"template_type"`
	ID           string     `json:"workload_id"`
	Status       string     `json:"workload_status"`
	Reason       *stackList `json:"workload_status_reason"`
}

type createdWorkload struct {
	workload
	Resources []resourceRef `json:"template_response" openapi:"notNull"`
}

const createComplete = "CREATE_COMPLETE"

func newWorkload(id, status string) workload {
	return workload{TemplateType: "heat", ID: id, Status: status}
}

func (c *call) createWorkload(ctx context.Context, in workloadRequest) (createdWorkload, error) {
	const profileKey, releaseKey = "k8s-rb-profile-name", "k8s-rb-instance-release-name"
	overrides := map[string]string{}
	for _, attribute := range slices.Concat(in.SDNC.Attributes, in.OOF.Attributes, in.User.Attributes) {
		overrides[attribute.Name] = attribute.Value
	}
	err := require(http.StatusBadRequest,
		field{"vf-module-model-invariant-id", in.Invariant}, field{"vf-module-model-customization-id", in.Customization},
		field{"vf-module-model-version-id", in.Version}, field{"generic-vnf-id", in.VNF}, field{"vf-module-id", in.Module},
		field{"template_data.stack_name", in.TemplateData.StackName}, field{"the directive " + profileKey, overrides[profileKey]})
	if err != nil {
		return createdWorkload{}, err
	}
	made, err := c.createInstance(ctx, instanceRequest{
		definitionKey: definitionKey{in.Invariant, in.Customization}, Profile: overrides[profileKey], ReleaseName: cmp.Or(overrides[releaseKey], in.Module),
		Region: c.param("cloud-region"), Labels: map[string]string{stackLabel: in.TemplateData.StackName}, Overrides: overrides,
	})
	return createdWorkload{newWorkload(made.ID, createComplete), made.Resources}, err
}

func (c *call) getWorkload(ctx context.Context, _ none) (workload, error) {
	_, err := c.instance(ctx)
	return newWorkload(c.param("id"), createComplete), err
}

func (c *call) findWorkload(ctx context.Context, _ none) (workload, error) {
	all, err := c.instances(ctx)
	answer, stacks := newWorkload("", "GET_COMPLETE"), []stack{}
	for _, i := range all {
		if name, has := i.record.Request.Labels[stackLabel]; has && name == c.query("name") {
			answer, stacks = newWorkload(i.id(), createComplete), []stack{{i.id(), createComplete}}
			break
		}
	}
	answer.Reason = &stackList{stacks}
	return answer, err
}

func (c *call) deleteWorkload(ctx context.Context, _ none) (workload, error) {
	_, err := c.deleteInstance(ctx, none{})
	return newWorkload(c.param("id"), "DELETE_COMPLETE"), err
}
