package inputs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs/configs"
	"github.com/davit-io/davit/internal/render"
)

// ConfigDrafts are Configs as a preview would have them. Each stands in for the stored one of its name, and Disabled for its deletion.
type ConfigDrafts struct {
	Configs []v1alpha1.Config
	// Content is what they refer to and the hub need not have yet.
	Content []content.Blob
}

// resolveConfigs adds the Instance's Configs to the snapshot, and their copy to Inline.
func (r *Resolver) resolveConfigs(ctx context.Context, inst *v1alpha1.Instance, resolved *Resolved) error {
	reader := r.reader()
	if inst.Status.FirstDeployed == nil {
		// A Config that was created just before its Instance may not be in the cache yet.
		reader = r.Hub
	}
	all, err := listConfigs(ctx, reader, client.ObjectKeyFromObject(inst))
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(r.withDrafts(all, inst), func(c *v1alpha1.Config) bool { return !configs.Counts(c, inst) })
	staged := slices.Clone(r.Drafts.Content)
	for _, c := range all {
		// The Config controller comes to the same change, so there is no need to wait for it. Whether a deletion undoes anything is for it to say.
		if c.DeletionTimestamp != nil {
			continue
		}
		made, err := r.TakeConfig(ctx, c, inst)
		if _, held := errors.AsType[*ConfigHeldError](err); err != nil && !held {
			return err
		}
		staged = append(staged, made...)
	}
	blob, err := r.CopyConfigs(ctx, configs.Wanted(all), staged)
	if blob.Digest != "" {
		resolved.Snapshot.Configs, resolved.Inline = blob.Digest, append(resolved.Inline, blob)
	}
	return err
}

// ListConfigs reads an Instance's Configs, by the names of their objects.
func (r *Resolver) ListConfigs(ctx context.Context, instance client.ObjectKey) ([]*v1alpha1.Config, error) {
	return listConfigs(ctx, r.reader(), instance)
}

func listConfigs(ctx context.Context, reader client.Reader, instance client.ObjectKey) ([]*v1alpha1.Config, error) {
	var list v1alpha1.ConfigList
	err := reader.List(ctx, &list, client.InNamespace(instance.Namespace), client.MatchingFields{v1alpha1.ConfigInstanceField: instance.Name})
	// A preview needs no CRD.
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("listing the Configs of %s: %w", instance, err)
	}
	all := make([]*v1alpha1.Config, len(list.Items))
	for i := range list.Items {
		all[i] = &list.Items[i]
	}
	slices.SortFunc(all, func(a, b *v1alpha1.Config) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func (r *Resolver) withDrafts(stored []*v1alpha1.Config, inst *v1alpha1.Instance) []*v1alpha1.Config {
	for _, draft := range r.Drafts.Configs {
		if draft.Spec.Instance != inst.Name {
			continue
		}
		c := draft.DeepCopy()
		c.DeletionTimestamp = nil
		if c.CreationTimestamp.IsZero() {
			c.CreationTimestamp = metav1.Now()
		}
		stored = append(slices.DeleteFunc(stored, func(other *v1alpha1.Config) bool { return other.Name == c.Name }), c)
	}
	return stored
}

// A ConfigHeldError says why a Config's spec cannot be taken up yet. Its Instance goes on without the change.
type ConfigHeldError struct {
	// Reason may be empty.
	Reason, Message string
	// Lasting means that it ends only if someone changes something, and Unwatched that no change of an object of davit's will show its end.
	Lasting, Unwatched bool
}

func (e *ConfigHeldError) Error() string { return e.Message }

// NotEntitled holds a Config that names another account than its Instance does.
func NotEntitled(c *v1alpha1.Config) *ConfigHeldError {
	return &ConfigHeldError{Lasting: true, Message: fmt.Sprintf(
		"Instance %s does not run as ServiceAccount %s: give the Config's object %s the Instance's serviceAccountName, or delete it", c.Spec.Instance, c.Spec.ServiceAccountName, c.Name)}
}

// TakeConfig takes up what a Config's spec asks for, in its status, and returns the content that this has made.
// inst is nil if there is no Instance yet. Its error may be a *ConfigHeldError.
func (r *Resolver) TakeConfig(ctx context.Context, c *v1alpha1.Config, inst *v1alpha1.Instance) ([]content.Blob, error) {
	now := metav1.Now().Rfc3339Copy()
	switch {
	case !configs.Asks(c):
		return nil, nil
	case inst != nil && !configs.Entitled(c, inst):
		return nil, NotEntitled(c)
	case c.Spec.Rollback != nil:
		configs.TakeRollback(c, now)
		return nil, nil
	}
	version := v1alpha1.ConfigVersion{Template: c.Spec.Template, StoredValues: c.Spec.StoredValues, ConfigSettings: c.Spec.ConfigSettings}
	var (
		made []content.Blob
		err  error
	)
	if version.Chart, err = r.templateChart(ctx, c); err != nil {
		return nil, err
	}
	if c.Spec.Values != nil {
		text, err := canonicalJSON(c.Spec.Values.Raw)
		if err != nil {
			return nil, fmt.Errorf("reading spec.values of Config %s: %w", c.Name, err)
		}
		if text != nil {
			made = []content.Blob{content.NewBlob(text)}
			version.Values = made[0].Digest
		}
	}
	if _, err := r.loadConfig(ctx, c, &version, slices.Concat(made, r.Drafts.Content)); errors.Is(err, content.ErrMissing) || errors.Is(err, content.ErrCorrupt) {
		return nil, &ConfigHeldError{Message: err.Error(), Unwatched: true}
	} else if err != nil {
		return nil, err
	}
	configs.Take(c, v1alpha1.ConfigChange{ConfigVersion: version}, now)
	return made, nil
}

func (r *Resolver) templateChart(ctx context.Context, c *v1alpha1.Config) (v1alpha1.ContentDigest, error) {
	name := c.Spec.Template
	if name == "" || c.Spec.TemplateChart != "" {
		return c.Spec.TemplateChart, nil
	}
	var template v1alpha1.ConfigTemplate
	switch err := r.reader().Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: name}, &template); {
	case apierrors.IsNotFound(err):
		// The Config has its own hold on the chart, so a deleted template harms no Config.
		if latest := configs.Latest(c); latest != nil && latest.Template == name {
			return latest.Chart, nil
		}
		return "", &ConfigHeldError{Message: fmt.Sprintf("there is no ConfigTemplate %s in namespace %s", name, c.Namespace), Lasting: true}
	case err != nil:
		return "", fmt.Errorf("reading ConfigTemplate %s: %w", name, err)
	}
	if chart, ok := template.ChartContent(); ok {
		return chart, nil
	}
	held := &ConfigHeldError{Message: "waiting for ConfigTemplate " + name}
	for _, state := range template.Status.Conditions {
		if state.Status == metav1.ConditionTrue && state.ObservedGeneration == template.Generation {
			held.Message, held.Lasting = held.Message+": "+state.Message, state.Type == v1alpha1.ConditionStalled
		}
	}
	return "", held
}

// CopyConfigs gives the copy of the chosen versions, or no blob if none has an effect.
func (r *Resolver) CopyConfigs(ctx context.Context, choices []configs.Choice, staged []content.Blob) (content.Blob, error) {
	var copies []render.Config
	for _, choice := range choices {
		if configs.Fingerprint(choice.Version) == "" {
			continue
		}
		loaded, err := r.loadConfig(ctx, choice.Config, choice.Version, staged)
		if err != nil {
			return content.Blob{}, err
		}
		copies = append(copies, loaded)
	}
	if len(copies) == 0 {
		return content.Blob{}, nil
	}
	return content.NewBlob(render.EncodeConfigs(copies)), nil
}

func (r *Resolver) loadConfig(ctx context.Context, c *v1alpha1.Config, v *v1alpha1.ConfigVersion, staged []content.Blob) (render.Config, error) {
	var firstErr error
	get := func(digest v1alpha1.ContentDigest) (data []byte) {
		if firstErr == nil {
			data, firstErr = r.get(ctx, c.Namespace, "content of Config "+c.Name, digest, staged)
		}
		return data
	}
	loaded := render.Config{
		ID: c.Name, Fingerprint: configs.Fingerprint(v), ReplaceKeys: configs.ReplacesKeys(v), Overrule: v.Overrule,
		Chart: get(v.Chart), Values: get(v.Values), StoredValues: get(v.StoredValues),
	}
	return loaded, firstErr
}
