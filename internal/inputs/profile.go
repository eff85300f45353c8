package inputs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/content/archive"
	"github.com/davit-io/davit/internal/render/values"
)

// A profileCopy is all of a Profile that is rendered, with its uploads, so that it outlives them.
// Its JSON is hashed, so that must never change.
type profileCopy struct {
	Name         string            `json:"profile"`
	Values       []byte            `json:"values,omitempty"`
	StoredValues []byte            `json:"storedValues,omitempty"`
	Files        map[string][]byte `json:"files,omitempty"`
}

// Defaults returns the place that an Instance's Profile suggests. It needs no chart and no source.
// Once the Profile is gone, that is where the release is; before there is one, the error is a *MissingError.
func (r *Resolver) Defaults(ctx context.Context, inst *v1alpha1.Instance) (v1alpha1.PlaceDefaults, error) {
	if inst.Spec.Pinned.Profile != "" || inst.Spec.Profile == "" {
		return inst.Spec.Pinned.Defaults, nil
	}
	profile, err := r.profile(ctx, askerOf(inst))
	if isMissing(err) && inst.Status.Place != nil {
		return presentPlace(inst), nil
	}
	if err != nil {
		return v1alpha1.PlaceDefaults{}, err
	}
	return profile.Spec.PlaceDefaults, nil
}

// ExtraKinds are those of an Instance's Profile or, while there is none, the Instance's own.
func (r *Resolver) ExtraKinds(ctx context.Context, inst *v1alpha1.Instance) ([]v1alpha1.ExtraKind, error) {
	if inst.Spec.Profile == "" {
		return inst.Spec.ExtraKinds, nil
	}
	var profile v1alpha1.Profile
	if err := r.reader().Get(ctx, client.ObjectKey{Namespace: inst.Namespace, Name: inst.Spec.Profile}, &profile); err != nil {
		return inst.Spec.ExtraKinds, client.IgnoreNotFound(err)
	}
	return profile.Spec.ExtraKinds, nil
}

func presentPlace(inst *v1alpha1.Instance) v1alpha1.PlaceDefaults {
	return v1alpha1.PlaceDefaults{TargetNamespace: inst.ReleaseNamespace(), ReleaseName: inst.ReleaseName()}
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*MissingError](err)
	return missing
}

func (r *Resolver) profile(ctx context.Context, a asker) (*v1alpha1.Profile, error) {
	object, err := r.read(ctx, a, Ref{KindProfile, a.spec.Profile})
	profile, _ := object.(*v1alpha1.Profile)
	return profile, err
}

// resolveProfile returns the copy of the Profile. For one that was deleted, that is the newest earlier copy, and the Profile is nil.
func (r *Resolver) resolveProfile(ctx context.Context, a asker) (content.Blob, *v1alpha1.Profile, error) {
	profile, err := r.profile(ctx, a)
	if err == nil {
		blob, err := r.CopyProfile(ctx, profile, nil)
		return blob, profile, err
	}
	if !isMissing(err) {
		return content.Blob{}, nil, err
	}
	for _, earlier := range a.earlier {
		var was profileCopy
		data, loadErr := r.decode(ctx, a.namespace, "Profile", earlier.Profile, nil, &was)
		if loadErr != nil {
			return content.Blob{}, nil, loadErr
		}
		if was.Name == a.spec.Profile {
			return content.Blob{Digest: earlier.Profile, Data: data}, nil, nil
		}
	}
	return content.Blob{}, nil, err
}

// CopyProfile makes the copy that a snapshot refers to. staged is content that the hub need not have yet.
func (r *Resolver) CopyProfile(ctx context.Context, profile *v1alpha1.Profile, staged []content.Blob) (content.Blob, error) {
	made, err := r.copyProfile(ctx, profile, staged)
	if err != nil {
		return content.Blob{}, err
	}
	return encode(made), nil
}

func (r *Resolver) copyProfile(ctx context.Context, profile *v1alpha1.Profile, staged []content.Blob) (profileCopy, error) {
	made := profileCopy{Name: profile.Name, Files: map[string][]byte{}}
	var err error
	if inline := profile.Spec.Values; inline != nil {
		if made.Values, err = canonicalJSON(inline.Raw); err != nil {
			return made, fmt.Errorf("reading the values of Profile %s: %w", profile.Name, err)
		}
	}
	if made.StoredValues, err = r.get(ctx, profile.Namespace, "values of Profile "+profile.Name, profile.Spec.StoredValues, staged); err != nil {
		return made, err
	}
	for _, file := range profile.Spec.Files {
		uploaded, err := r.get(ctx, profile.Namespace, fmt.Sprintf("file %s of Profile %s", file.Path, profile.Name), file.Content, staged)
		if err != nil {
			return made, err
		}
		made.Files[file.Path] = append([]byte(file.Text), uploaded...)
	}
	return made, nil
}

// CheckProfile finds what is wrong with a Profile whatever the chart. Its error may be ErrInvalid, or one of package content.
func (r *Resolver) CheckProfile(ctx context.Context, profile *v1alpha1.Profile, staged []content.Blob) error {
	made, err := r.copyProfile(ctx, profile, staged)
	if err != nil {
		return err
	}
	for _, file := range profile.Spec.Files {
		if err := archive.CheckOverride(file.Path); err != nil {
			return made.invalid(err)
		}
	}
	groups, err := made.groups()
	if err != nil {
		return err
	}
	if _, err := (values.Stack{Groups: groups}).Merge(); err != nil {
		return made.invalid(err)
	}
	return nil
}

func (p profileCopy) invalid(err error) error {
	return fmt.Errorf("the Profile %s %w: %w", p.Name, ErrInvalid, err)
}

// groups gives the Profile's values, lowest first.
func (p profileCopy) groups() ([][]values.Layer, error) {
	var groups [][]values.Layer
	if p.Values != nil {
		groups = append(groups, []values.Layer{values.FromJSON("Profile "+p.Name, p.Values)})
	}
	if p.StoredValues == nil {
		return groups, nil
	}
	stored, err := values.Decode(p.StoredValues)
	if err != nil {
		return nil, p.invalid(err)
	}
	for _, group := range stored.Groups {
		for i, layer := range group {
			if layer.Kind == values.File {
				group[i].Name = "Profile " + p.Name + ", " + layer.Name
			}
		}
	}
	return append(groups, stored.Groups...), nil
}

// adapt lays the files over a chart. The result has a digest of its own, by which a render worker tells it from the chart.
func (p profileCopy) adapt(chart content.Blob) (content.Blob, error) {
	if len(p.Files) == 0 || chart.Data == nil {
		return chart, nil
	}
	adapted, err := archive.Override(chart.Data, p.Files)
	if err != nil {
		return content.Blob{}, p.invalid(err)
	}
	return content.NewBlob(adapted.Data), nil
}

func encode(made any) content.Blob {
	data, _ := json.Marshal(made) // Strings and bytes always marshal.
	return content.NewBlob(data)
}

// decode reads a copy, and returns its bytes too. It does nothing for an empty digest.
func (r *Resolver) decode(ctx context.Context, namespace, what string, digest v1alpha1.ContentDigest, staged []content.Blob, into interface{ complete() bool }) ([]byte, error) {
	data, err := r.get(ctx, namespace, "copy of the "+what, digest, staged)
	if err == nil && digest != "" && (json.Unmarshal(data, into) != nil || !into.complete()) {
		return nil, fmt.Errorf("the content %s %w: it is no copy of the %s", digest, ErrInvalid, what)
	}
	return data, err
}

func (p *profileCopy) complete() bool { return p.Name != "" }
