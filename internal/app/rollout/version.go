package rollout

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/render/values"
)

// keptVersions is how many are kept besides the wanted one and the last two good ones.
const keptVersions = 8

// A Version is a Rollout's inputs, with a copy in place of each object that they name.
type Version struct {
	Template  v1alpha1.InstanceSpec    `json:"template"`
	Configs   []v1alpha1.RolloutConfig `json:"configs,omitempty"`
	Overrides []override               `json:"overrides,omitempty"`

	digest v1alpha1.ContentDigest
	stored map[v1alpha1.ContentDigest]storedValues
}

type override struct {
	v1alpha1.RolloutOverride `json:",inline"`

	Pinned v1alpha1.Pinned `json:"pinned,omitzero"`
}

type storedValues struct {
	stack  values.Stack
	merged map[string]any
	// salt is for what is derived from them. It is as secret as they are.
	salt string
}

// A Shelf reads content of one namespace: what is staged, or else what the hub has.
type Shelf struct {
	Store     *content.Store
	Namespace string
	Staged    []content.Blob
}

func (s Shelf) get(ctx context.Context, digest v1alpha1.ContentDigest) ([]byte, error) {
	if i := slices.IndexFunc(s.Staged, func(b content.Blob) bool { return b.Digest == digest }); i >= 0 {
		return s.Staged[i].Data, nil
	}
	return s.Store.Get(ctx, s.Namespace, digest)
}

func (s Shelf) version(ctx context.Context, digest v1alpha1.ContentDigest) (*Version, error) {
	data, err := s.get(ctx, digest)
	if err != nil {
		return nil, err
	}
	v := &Version{digest: digest}
	if err := json.Unmarshal(data, v); err != nil {
		return nil, fmt.Errorf("content %s is %w: it is no version of a Rollout", digest, content.ErrCorrupt)
	}
	return v, v.loadValues(ctx, s)
}

func (v *Version) loadValues(ctx context.Context, shelf Shelf) error {
	v.stored = map[v1alpha1.ContentDigest]storedValues{}
	digests := []v1alpha1.ContentDigest{v.Template.StoredValues}
	for _, config := range v.Configs {
		digests = append(digests, config.StoredValues)
	}
	for _, digest := range digests {
		if digest == "" {
			continue
		}
		data, err := shelf.get(ctx, digest)
		if err != nil {
			return fmt.Errorf("loading the stored values: %w", err)
		}
		stored := storedValues{salt: fmt.Sprintf("%x", sha256.Sum256(append([]byte("salt"), data...)))}
		if stored.stack, err = values.Decode(data); err == nil {
			stored.merged, err = stored.stack.Merge()
		}
		if err != nil {
			return fmt.Errorf("content %s is %w: %w", digest, content.ErrCorrupt, err)
		}
		v.stored[digest] = stored
	}
	return nil
}

// Restore sets a spec's inputs to those of the version. The chart stays its copy, and other objects are named again.
func (v *Version) Restore(spec *v1alpha1.RolloutSpec) {
	account := spec.Template.ServiceAccountName
	spec.Template, spec.Configs, spec.Overrides = *v.Template.DeepCopy(), slices.Clone(v.Configs), nil
	spec.Template.Pinned, spec.Template.ServiceAccountName = v1alpha1.Pinned{}, account
	for i := range spec.Configs {
		spec.Configs[i].TemplateChart = ""
	}
	for _, o := range v.Overrides {
		spec.Overrides = append(spec.Overrides, o.RolloutOverride)
	}
}

// contentInUse lists what the version refers to.
func (v *Version) contentInUse() []v1alpha1.ContentDigest {
	digests := (&v1alpha1.Instance{Spec: v.Template}).ContentInUse()
	for _, config := range v.Configs {
		digests = append(digests, config.ContentInUse()...)
	}
	for _, o := range v.Overrides {
		digests = append(digests, (&v1alpha1.Instance{Spec: v1alpha1.InstanceSpec{Pinned: o.Pinned}}).ContentInUse()...)
	}
	slices.Sort(digests)
	return slices.Compact(digests)
}

// changesFrom names the inputs that differ from those of an earlier version, which may be nil.
func (v *Version) changesFrom(earlier *Version) (names []string) {
	if earlier == nil {
		return nil
	}
	a, b := earlier.parts(), v.parts()
	for i := range a {
		if !equality.Semantic.DeepEqual(a[i].value, b[i].value) {
			names = append(names, a[i].name)
		}
	}
	return names
}

type part struct {
	name  string
	value any
}

func (v *Version) parts() []part {
	t, rest := v.Template, v.Template
	rest.Chart, rest.Values, rest.StoredValues, rest.Profile, rest.ValuesFrom, rest.Pinned = nil, nil, "", "", nil, v1alpha1.Pinned{}
	return []part{
		{"chart", t.Chart},
		{"profile", []any{t.Profile, t.Pinned.Profile, t.Pinned.Defaults}},
		{"valuesFrom", []any{t.ValuesFrom, t.Pinned.ValuesFrom}},
		{"values", []any{t.Values, t.StoredValues}},
		{"configs", v.Configs},
		{"overrides", v.Overrides},
		{"settings", rest},
	}
}

// Admit makes a version the wanted one, and numbers it unless it is kept already.
func (w *World) Admit(v *Version) {
	status := &w.Rollout.Status
	i := slices.IndexFunc(status.Versions, func(kept v1alpha1.RolloutVersion) bool { return kept.Digest == v.digest })
	if i < 0 {
		i = len(status.Versions)
		entry := v1alpha1.RolloutVersion{
			Number: 1, Time: metav1.NewTime(w.Now.Truncate(time.Second)), Digest: v.digest,
			Content: v.contentInUse(), Changes: v.changesFrom(w.Versions[status.Version]),
		}
		if i > 0 {
			entry.Number = status.Versions[i-1].Number + 1
		}
		status.Versions = append(status.Versions, entry)
	}
	w.Versions[status.Versions[i].Number] = v
	aim(status, status.Versions[i].Number)
}

// aim turns a Rollout to a kept version, which starts from the first wave with a whole budget.
func aim(status *v1alpha1.RolloutStatus, number int) {
	if status.Version == number {
		return
	}
	status.Version, status.Wave, status.SoakingSince, status.Failures = number, 0, nil, nil
	status.Attempt++
	surplus, spared := len(status.Versions)-keptVersions, []int{number, status.GoodVersion, goodBefore(status, status.GoodVersion)}
	status.Versions = slices.DeleteFunc(status.Versions, func(v v1alpha1.RolloutVersion) bool {
		surplus--
		return surplus >= 0 && !slices.Contains(spared, v.Number)
	})
}

func goodBefore(status *v1alpha1.RolloutStatus, number int) int {
	for _, v := range slices.Backward(status.Versions) {
		if v.Good && v.Number < number {
			return v.Number
		}
	}
	return 0
}

// UndoTarget is the version that an undo goes to: the good one while another is wanted, and else the good one before it. It may be 0.
func UndoTarget(status *v1alpha1.RolloutStatus) int {
	if status.Version != status.GoodVersion {
		return status.GoodVersion
	}
	return goodBefore(status, status.Version)
}
