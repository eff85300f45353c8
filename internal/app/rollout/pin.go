package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/inputs"
)

// errPlaceholder marks values that no cluster can take.
var errPlaceholder = errors.New("the values cannot be used")

// Refs lists the Profiles and the sources that a spec reads.
func Refs(spec *v1alpha1.RolloutSpec) []inputs.Ref {
	refs := inputs.Refs(&spec.Template)
	for _, o := range spec.Overrides {
		refs = append(refs, inputs.Refs(specOf(o))...)
	}
	return refs
}

func specOf(o v1alpha1.RolloutOverride) *v1alpha1.InstanceSpec {
	return &v1alpha1.InstanceSpec{Profile: o.Profile, ValuesFrom: o.ValuesFrom}
}

// PinChart gives the chart that the template names, and notes its source in the status. It also gives the chart's data if it had to be pulled.
func (w *World) PinChart(ctx context.Context, resolver *inputs.Resolver) (v1alpha1.ContentDigest, []content.Blob, error) {
	spec, status := &w.Rollout.Spec, &w.Rollout.Status
	resolved, err := resolver.Resolve(ctx, &v1alpha1.Instance{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.Rollout.Namespace},
		Spec:       v1alpha1.InstanceSpec{Chart: spec.Template.Chart, Bundle: spec.Template.Bundle},
		Status:     v1alpha1.InstanceStatus{Source: status.Source},
	}, spec.Retry != "" && spec.Retry != status.HandledRetry)
	if err == nil {
		status.Source = resolved.Source
	}
	return resolved.Snapshot.Chart, resolved.Pulled, err
}

// Pin makes a version of the spec with that chart, and of the other objects that it names as they are now.
// It writes nothing, and returns the content that the version needs.
func (w *World) Pin(ctx context.Context, resolver *inputs.Resolver, shelf Shelf, chart v1alpha1.ContentDigest) (*Version, []content.Blob, error) {
	spec, earlier := w.Rollout.Spec.DeepCopy(), w.earlierPins()
	v := &Version{Template: spec.Template}
	v.Template.Chart, v.Template.Bundle = &v1alpha1.ChartSource{Content: chart}, ""
	pinned, blobs, err := resolver.Pin(ctx, shelf.Namespace, &spec.Template, earlier...)
	if err != nil {
		return nil, nil, err
	}
	v.Template.Pinned = pinned
	for _, o := range spec.Overrides {
		pinned, more, err := resolver.Pin(ctx, shelf.Namespace, specOf(o), earlier...)
		if err != nil {
			return nil, nil, err
		}
		v.Overrides, blobs = append(v.Overrides, override{o, pinned}), append(blobs, more...)
	}
	for _, config := range spec.Configs {
		if err := pinTemplate(ctx, resolver, shelf.Namespace, &config); err != nil {
			return nil, nil, err
		}
		v.Configs = append(v.Configs, config)
	}
	if err := v.loadValues(ctx, shelf); err != nil {
		return nil, nil, err
	}
	if err := v.checkPlaceholders(); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errPlaceholder, err)
	}
	own := content.NewBlob(jsonOf(v))
	v.digest = own.Digest
	return v, append(blobs, own), nil
}

func (w *World) earlierPins() (pins []v1alpha1.Pinned) {
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(w.Versions))) {
		pins = append(pins, w.Versions[number].Template.Pinned)
		for _, o := range w.Versions[number].Overrides {
			pins = append(pins, o.Pinned)
		}
	}
	return pins
}

func pinTemplate(ctx context.Context, resolver *inputs.Resolver, namespace string, config *v1alpha1.RolloutConfig) error {
	if config.Template == "" {
		return nil
	}
	var template v1alpha1.ConfigTemplate
	ref, key := inputs.Ref{Kind: "ConfigTemplate", Name: config.Template}, client.ObjectKey{Namespace: namespace, Name: config.Template}
	if resolver.Cache == nil || resolver.Cache.Get(ctx, key, &template) != nil {
		if err := resolver.Hub.Get(ctx, key, &template); apierrors.IsNotFound(err) {
			return &inputs.MissingError{Ref: ref, Namespace: namespace}
		} else if err != nil {
			return fmt.Errorf("reading %s: %w", ref, err)
		}
	}
	chart, ok := template.ChartContent()
	if !ok {
		return fmt.Errorf("waiting for %s: %s", ref, cmp.Or(readyOf(template.Status.Conditions).Message, "it is not pulled yet"))
	}
	// A template that has no chart now may get one, and that must not reach the clusters by itself.
	if config.TemplateChart = chart; chart == "" {
		config.Template = ""
	}
	return nil
}
