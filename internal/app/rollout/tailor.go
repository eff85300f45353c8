package rollout

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/render/values"
)

// A Fit is a version as one cluster is to have it.
type Fit struct {
	Version int
	// Stamp changes with the version, and with the labels that bear on it.
	Stamp string

	spec    v1alpha1.InstanceSpec
	values  fittedValues
	configs []fittedConfig
}

type fittedConfig struct {
	v1alpha1.RolloutConfig
	values fittedValues
}

// fittedValues are a spec's own, and what a cluster lays over them.
type fittedValues struct {
	inline, over map[string]any
	stored       storedValues
}

// instanceName is the name of a Rollout's Instance for a cluster.
func instanceName(rollout, cluster string) string {
	name := rollout + "-" + cluster
	if len(name) <= validation.LabelValueMaxLength {
		return name
	}
	suffix := fmt.Sprintf("-%.4x", sha256.Sum256([]byte(name)))
	return strings.TrimRight(name[:validation.LabelValueMaxLength-len(suffix)], "-.") + suffix
}

func matches(selector *metav1.LabelSelector, cluster *v1alpha1.Cluster) bool {
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && compiled.Matches(labels.Set(cluster.Labels))
}

// fit adapts the version to a cluster.
func (v *Version) fit(rollout *v1alpha1.Rollout, number int, cluster *v1alpha1.Cluster) (*Fit, error) {
	fit, stamp := &Fit{Version: number, spec: v.Template}, sha256.New()
	fmt.Fprintln(stamp, v.digest)
	var overrides []*apiextensionsv1.JSON
	for i, o := range v.Overrides {
		if matches(&o.Selector, cluster) {
			fmt.Fprintln(stamp, i)
			o.applyTo(&fit.spec)
			overrides = append(overrides, o.Values)
		}
	}
	fit.spec.Cluster = cluster.Name
	// Admission has checked the present author for the present account, and for no earlier one.
	fit.spec.ServiceAccountName = rollout.Spec.Template.ServiceAccountName
	if fit.spec.ReleaseName == "" && fit.spec.Pinned.Defaults.ReleaseName == "" {
		fit.spec.ReleaseName = rollout.Name
	}
	if fit.spec.AllowMove != nil {
		fit.spec.AllowMove = fit.spec.AllowMove.DeepCopy()
		fit.spec.AllowMove.Cluster = cluster.Name
	}
	err := v.fitAllValues(fit, overrides, filler{name: cluster.Name, label: func(key string) (string, bool) {
		text, ok := cluster.Labels[key]
		fmt.Fprintln(stamp, key, text, ok)
		return text, ok
	}})
	fit.Stamp = fmt.Sprintf("%.8x", stamp.Sum(nil))
	return fit, err
}

func (o override) applyTo(spec *v1alpha1.InstanceSpec) {
	if o.Profile != "" {
		spec.Profile, spec.Pinned.Profile, spec.Pinned.Defaults = o.Profile, o.Pinned.Profile, o.Pinned.Defaults
	}
	if len(o.ValuesFrom) > 0 {
		spec.ValuesFrom, spec.Pinned.ValuesFrom = o.ValuesFrom, o.Pinned.ValuesFrom
	}
}

func (v *Version) fitAllValues(fit *Fit, overrides []*apiextensionsv1.JSON, f filler) (err error) {
	if fit.values, err = fitValues(v.Template.Values, v.stored[v.Template.StoredValues], overrides, f); err != nil {
		return err
	}
	for _, config := range v.Configs {
		own, err := fitValues(config.Values, v.stored[config.StoredValues], nil, f)
		if err != nil {
			return fmt.Errorf("in Config %s, %w", config.Name, err)
		}
		fit.configs = append(fit.configs, fittedConfig{config, own})
	}
	return nil
}

// checkPlaceholders finds what would be wrong whatever a cluster's labels.
func (v *Version) checkPlaceholders() error {
	anyCluster := filler{label: func(string) (string, bool) { return "", true }}
	for i, o := range v.Overrides {
		if _, err := fitValues(o.Values, storedValues{}, nil, anyCluster); err != nil {
			return fmt.Errorf("in overrides[%d], %w", i, err)
		}
	}
	return v.fitAllValues(&Fit{}, nil, anyCluster)
}

func fitValues(inline *apiextensionsv1.JSON, stored storedValues, overrides []*apiextensionsv1.JSON, f filler) (fittedValues, error) {
	fitted := fittedValues{inline: objectOf(inline), stored: stored}
	for _, o := range overrides {
		fitted.over = loader.MergeMaps(fitted.over, objectOf(o))
	}
	// Only what the chart will see is filled in, so an override can stand in for a label that its clusters lack.
	filled, err := f.changes(loader.MergeMaps(loader.MergeMaps(fitted.inline, stored.merged), fitted.over), "")
	fitted.over = loader.MergeMaps(fitted.over, filled)
	return fitted, err
}

func objectOf(values *apiextensionsv1.JSON) (object map[string]any) {
	if values != nil {
		decoder := json.NewDecoder(bytes.NewReader(values.Raw))
		decoder.UseNumber()
		_ = decoder.Decode(&object) // the schema admits only an object
	}
	return object
}

// writeTo changes a spec's two fields of values, and returns the content that it has made.
// Stored values are laid over inline ones, so where there are any, the cluster's own go into a copy of them.
func (v fittedValues) writeTo(inline **apiextensionsv1.JSON, stored *v1alpha1.ContentDigest) []content.Blob {
	if len(v.over) == 0 {
		return nil
	}
	if *stored == "" {
		*inline = &apiextensionsv1.JSON{Raw: jsonOf(loader.MergeMaps(v.inline, v.over))}
		return nil
	}
	stack := v.stored.stack
	stack.Groups = append(slices.Clone(stack.Groups), []values.Layer{values.FromJSON("the cluster's values", jsonOf(v.over))})
	blob := content.NewBlob(stack.EncodeWithSalt(v.stored.salt))
	*stored = blob.Digest
	return []content.Blob{blob}
}

func jsonOf(value any) []byte {
	data, _ := json.Marshal(value) // it was parsed from JSON or YAML, or is an API type
	return data
}

// Spec gives the Instance's spec, and the content that the hub may not have yet.
func (f *Fit) Spec() (v1alpha1.InstanceSpec, []content.Blob) {
	spec := *f.spec.DeepCopy()
	blobs := f.values.writeTo(&spec.Values, &spec.StoredValues)
	return spec, blobs
}

// Configs gives the Instance's Configs, and the content that the hub may not have yet.
func (f *Fit) Configs() (configs []v1alpha1.RolloutConfig, blobs []content.Blob) {
	for _, fitted := range f.configs {
		config := *fitted.DeepCopy()
		blobs = append(blobs, fitted.values.writeTo(&config.Values, &config.StoredValues)...)
		configs = append(configs, config)
	}
	return configs, blobs
}

// sameEffect reports whether two fits make the same Instance and Configs.
func (f *Fit) sameEffect(other *Fit) bool {
	spec, _ := f.Spec()
	otherSpec, _ := other.Spec()
	configs, _ := f.Configs()
	otherConfigs, _ := other.Configs()
	return sameJSON(spec, otherSpec) && sameJSON(configs, otherConfigs)
}
