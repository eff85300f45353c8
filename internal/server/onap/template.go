package onap

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

type templateSummary struct {
	Template    string `json:"template-name"`
	Description string `json:"description"`
}

// A template is also its own record.
type template struct {
	templateSummary
	ChartName  string `json:"chart-name"`
	HasContent bool   `json:"has-content"`
}

func (*template) ifEmpty() error { return errEmptyBody }

func (t templateSummary) describe(spec *v1alpha1.ConfigTemplateSpec) {
	spec.Description = fmt.Sprintf("%.*s", maxDescription, t.Description)
}

func (c *call) template(ctx context.Context, key definitionKey, name string) (*v1alpha1.ConfigTemplate, template, error) {
	obj := &v1alpha1.ConfigTemplate{}
	record, err := fetch[template](ctx, c, "ConfigTemplate", key.child(name), obj)
	return obj, record, err
}

func (c *call) createTemplate(ctx context.Context, in template) (template, error) {
	if err := require(http.StatusBadRequest, field{"template-name", in.Template}); err != nil {
		return in, err
	}
	key := c.definitionKey()
	_, owner, err := c.definition(ctx, key)
	if err != nil {
		return in, failf("Invalid Resource Bundle ID provided: %w", err)
	}
	obj := &v1alpha1.ConfigTemplate{ObjectMeta: c.metaOf(key, key.child(in.Template))}
	in.describe(&obj.Spec)
	return in, c.create(ctx, "ConfigTemplate", obj, template{templateSummary: in.templateSummary, ChartName: owner.ChartName})
}

func (c *call) listTemplates(ctx context.Context, _ none) ([]templateSummary, error) {
	all, err := records[templateSummary](ctx, c, &v1alpha1.ConfigTemplateList{}, c.definitionKey().labels())
	return append([]templateSummary{}, all...), err
}

func (c *call) getTemplate(ctx context.Context, _ none) (template, error) {
	_, record, err := c.template(ctx, c.definitionKey(), c.param("template-name"))
	return record, err
}

func (c *call) updateTemplate(ctx context.Context, in template) (template, error) {
	if err := cmp.Or(require(http.StatusBadRequest, field{"template-name", in.Template}), agree("template-name", &in.Template, c.param("template-name"))); err != nil {
		return in, err
	}
	return in, persist(func() error {
		obj, record, err := c.template(ctx, c.definitionKey(), in.Template)
		if err != nil {
			return err
		}
		record.Description = in.Description
		in.describe(&obj.Spec)
		return c.update(ctx, obj, record)
	})
}

func (c *call) deleteTemplate(ctx context.Context, _ none) (none, error) {
	return none{}, c.remove(ctx, &v1alpha1.ConfigTemplate{}, c.definitionKey().child(c.param("template-name")))
}

func (c *call) uploadTemplate(ctx context.Context, in upload) (none, error) {
	return none{}, persist(func() error {
		obj, record, err := c.template(ctx, c.definitionKey(), c.param("template-name"))
		if err != nil {
			return err
		}
		var chart content.Blob
		if record.ChartName, chart, err = in.chart(""); err != nil {
			return err
		}
		record.HasContent, obj.Spec.Chart = true, &v1alpha1.ChartSource{Content: chart.Digest}
		return c.store.Refer(ctx, c.Namespace, []content.Blob{chart}, func() error { return c.update(ctx, obj, record) })
	})
}
