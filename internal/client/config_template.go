package client

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/remote"
	"github.com/davit-io/davit/internal/inputs/configs"
)

// GetConfigTemplate reads one. Its error may be ErrNotFound.
func (c *Client) GetConfigTemplate(ctx context.Context, key Key) (*v1alpha1.ConfigTemplate, error) {
	template := &v1alpha1.ConfigTemplate{}
	return template, c.readShared(ctx, key, template)
}

// A ConfigTemplateRequest asks for a ConfigTemplate.
type ConfigTemplateRequest struct {
	Key Key
	// Chart is zero for a template that stands for the Instance's own chart.
	Chart       Chart
	Description *string
	// Replace allows another chart for one that exists.
	Replace bool
}

// AddConfigTemplate plans a ConfigTemplate. No Instance changes by it: a Config takes up the chart with its next version.
func (c *Client) AddConfigTemplate(ctx context.Context, request ConfigTemplateRequest) (*SharedPlan, error) {
	var loaded loadedChart
	return c.planShared(ctx, func(ctx context.Context) (sharedDraft, error) {
		template, err := c.GetConfigTemplate(ctx, request.Key)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return sharedDraft{}, err
		}
		before := template.Spec
		if !loaded.given() {
			earlier := &v1alpha1.Instance{Spec: v1alpha1.InstanceSpec{Chart: before.Chart}}
			if loaded, err = c.loadChart(ctx, Key{Namespace: template.Namespace, Name: credentialsOwner(template)}, request.Chart, earlier); err != nil {
				return sharedDraft{}, err
			}
		}
		template.Spec.Chart = loaded.source
		assign(&template.Spec.Description, request.Description)
		d := sharedDraft{object: template, changed: template.UID == "" || !equality.Semantic.DeepEqual(before, template.Spec), credentials: loaded.credentials}
		// The operator downloads a remote chart itself.
		if request.Chart.Upload != nil {
			d.uploads = []content.Blob{loaded.blob}
		}
		if template.UID != "" && !request.Replace && !equality.Semantic.DeepEqual(before.Chart, loaded.source) {
			d.objection = fmt.Errorf("the ConfigTemplate %s exists, with another chart: choose another name, or add --replace", request.Key)
		}
		return d, nil
	})
}

// AwaitConfigTemplate waits for the operator's first attempt at a ConfigTemplate, and fails unless that has stored its chart.
func (c *Client) AwaitConfigTemplate(ctx context.Context, key Key) error {
	err := wait.PollUntilContextTimeout(ctx, bundlePoll, remote.Timeout, true, func(ctx context.Context) (bool, error) {
		template, err := c.GetConfigTemplate(ctx, key)
		if _, usable := template.ChartContent(); err != nil || usable {
			return true, err
		}
		if s := summarizeShared(template, template.Status.Conditions, nil); s.State != StatePending {
			return true, fmt.Errorf("the operator does not have its chart: %s", s.Message)
		}
		return false, c.CheckOperator(ctx)
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return fmt.Errorf("the operator has not pulled its chart within %s", remote.Timeout)
	}
	return err
}

// A ConfigTemplateSummary is a ConfigTemplate as a list shows it.
type ConfigTemplateSummary struct {
	SharedSummary

	// Chart and Version are empty for a template that stands for the Instance's own chart.
	Chart       string `json:"chart"`
	Version     string `json:"version"`
	Description string `json:"description"`
}

// ConfigTemplates lists those of a namespace, or of all if it is empty.
func (c *Client) ConfigTemplates(ctx context.Context, namespace string) ([]ConfigTemplateSummary, error) {
	all, err := c.ListConfigs(ctx, Key{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	var list v1alpha1.ConfigTemplateList
	if err := c.hub.List(ctx, &list, ctrlclient.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("listing ConfigTemplates: %w", err)
	}
	summaries := make([]ConfigTemplateSummary, len(list.Items))
	for i := range list.Items {
		template := &list.Items[i]
		summaries[i] = ConfigTemplateSummary{
			SharedSummary: summarizeShared(template, template.Status.Conditions, templateUsers(template, all)), Description: template.Spec.Description,
		}
		if pin := template.Status.Chart; pin != nil {
			summaries[i].Chart, summaries[i].Version = pin.Name, pin.Version
		}
	}
	return summaries, nil
}

// templateUsers names the Instances that have a Config made from a template. Each Instance's Configs must be together.
func templateUsers(template *v1alpha1.ConfigTemplate, all []*v1alpha1.Config) []string {
	names := []string{}
	for _, config := range all {
		if latest := configs.Latest(config); latest != nil && latest.Template == template.Name && config.Namespace == template.Namespace {
			names = append(names, config.Spec.Instance)
		}
	}
	return slices.Compact(names)
}
