package onap

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/render/values"
)

type gvk struct{ Group, Version, Kind string }

type profile struct {
	definitionKey
	Profile           string            `json:"profile-name"`
	ReleaseName       string            `json:"release-name"`
	Namespace         string            `json:"namespace"`
	KubernetesVersion string            `json:"kubernetes-version"`
	Labels            map[string]string `json:"labels"`
	ExtraTypes        []gvk             `json:"extra-resource-types"`
}

func (*profile) ifEmpty() error { return errEmptyBody }

func (p profile) withDefaults() profile {
	p.ReleaseName, p.Namespace = cmp.Or(p.ReleaseName, p.Profile), cmp.Or(p.Namespace, metav1.NamespaceDefault)
	return p
}

// describe puts into a spec what it can hold. Names that it cannot are refused only when an instance needs them.
func (p profile) describe(spec *v1alpha1.ProfileSpec) {
	spec.PlaceDefaults, spec.ExtraKinds = v1alpha1.PlaceDefaults{}, nil
	if checkNamespace(p.Namespace) == nil {
		spec.TargetNamespace = p.Namespace
	}
	if checkReleaseName(p.ReleaseName) == nil {
		spec.ReleaseName = p.ReleaseName
	}
	for _, extra := range p.ExtraTypes {
		if extra.Kind != "" {
			spec.ExtraKinds = append(spec.ExtraKinds, v1alpha1.ExtraKind{Group: extra.Group, Version: extra.Version, Kind: extra.Kind})
		}
	}
}

type profileRecord struct {
	profile
	HasContent bool `json:"hasContent,omitempty"`
	// Folders are the top folders of the definition's archive that the files are for.
	Folders []string `json:"folders,omitempty"`
	// Fault is what is wrong with the content. k8splugin says so only when it renders.
	Fault string `json:"fault,omitempty"`
}

func (c *call) profile(ctx context.Context, key definitionKey, name string) (*v1alpha1.Profile, profileRecord, error) {
	obj := &v1alpha1.Profile{}
	record, err := fetch[profileRecord](ctx, c, "Resource Bundle Profile", key.child(name), obj)
	return obj, record, err
}

func (c *call) storeNewProfile(ctx context.Context, record profileRecord) error {
	obj := &v1alpha1.Profile{ObjectMeta: c.metaOf(record.definitionKey, record.child(record.Profile))}
	record.describe(&obj.Spec)
	return c.create(ctx, "Profile", obj, record)
}

func (c *call) createProfile(ctx context.Context, in profile) (profile, error) {
	if err := cmp.Or(require(http.StatusBadRequest, field{"profile-name", in.Profile}), in.agree(c.definitionKey())); err != nil {
		return in, err
	}
	if _, _, err := c.definition(ctx, in.definitionKey); err != nil {
		return in, failf("Invalid Resource Bundle ID provided: %w", err)
	}
	in = in.withDefaults()
	return in, c.storeNewProfile(ctx, profileRecord{profile: in})
}

func (c *call) listProfiles(ctx context.Context, _ none) ([]profile, error) {
	all, err := records[profile](ctx, c, &v1alpha1.ProfileList{}, c.definitionKey().labels())
	return append([]profile{}, all...), err
}

func (c *call) getProfile(ctx context.Context, _ none) (profile, error) {
	_, record, err := c.profile(ctx, c.definitionKey(), c.param("profile-name"))
	return record.profile, as404(err)
}

func (c *call) updateProfile(ctx context.Context, in profile) (profile, error) {
	if err := cmp.Or(agree("profile-name", &in.Profile, c.param("profile-name")), in.agree(c.definitionKey())); err != nil {
		return in, err
	}
	in = in.withDefaults()
	return in, persist(func() error {
		obj, record, err := c.profile(ctx, in.definitionKey, in.Profile)
		if err != nil {
			return as404(err)
		}
		record.profile = in
		in.describe(&obj.Spec)
		return c.update(ctx, obj, record)
	})
}

func (c *call) deleteProfile(ctx context.Context, _ none) (none, error) {
	return none{}, c.remove(ctx, &v1alpha1.Profile{}, c.definitionKey().child(c.param("profile-name")))
}

func (c *call) uploadProfile(ctx context.Context, in upload) (none, error) {
	read, fault := readProfileContent(in.Packed)
	if errors.Is(fault, errEscapes) {
		return none{}, failf("Error in file format: %w", fault)
	}
	return none{}, persist(func() error {
		obj, record, err := c.profile(ctx, c.definitionKey(), c.param("profile-name"))
		if err != nil {
			return err
		}
		record.HasContent, record.Folders, record.Fault = true, read.folders, ""
		if fault != nil {
			record.Fault = fault.Error()
		}
		stored := c.sameValues(ctx, obj.Spec.StoredValues, read.values)
		obj.Spec.StoredValues, obj.Spec.Files = stored.Digest, nil
		blobs := []content.Blob{stored}
		for _, name := range slices.Sorted(maps.Keys(read.files)) {
			blob := content.NewBlob(read.files[name])
			obj.Spec.Files, blobs = append(obj.Spec.Files, v1alpha1.FileOverride{Path: name, Content: blob.Digest}), append(blobs, blob)
		}
		return c.store.Refer(ctx, c.Namespace, blobs, func() error { return c.update(ctx, obj, record) })
	})
}

// sameValues keeps the stored values if they say the same. A new salt would make an identical upgrade look like a change.
func (c *call) sameValues(ctx context.Context, stored v1alpha1.ContentDigest, wanted values.Stack) content.Blob {
	if stored != "" {
		if data, err := c.store.Get(ctx, c.Namespace, stored); err == nil {
			if had, err := values.Decode(data); err == nil && values.Equivalent(had, wanted) {
				return content.NewBlob(data)
			}
		}
	}
	return content.NewBlob(wanted.Encode())
}
