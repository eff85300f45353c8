package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/render/values"
)

// A ProfileRequest creates or changes a Profile. What it does not give stays as it is.
type ProfileRequest struct {
	Key Key
	// Values are the layers of one command line. Reuse says what becomes of the earlier ones.
	Values []values.Layer
	Reuse  Reuse
	// Files are added or replaced, by their path in the chart.
	Files       map[string][]byte
	RemoveFiles []string
	// TargetNamespace and ReleaseName are taken away by an empty name.
	TargetNamespace, ReleaseName *string
	// ExtraKinds replace the Profile's, unless nil.
	ExtraKinds []v1alpha1.ExtraKind
}

func (r ProfileRequest) check() error {
	if name := r.ReleaseName; name != nil && *name != "" && (len(*name) > maxReleaseName || len(validation.IsDNS1123Subdomain(*name)) > 0) {
		return fmt.Errorf("%.80q is no valid release name: use at most %d lower-case letters, digits, '-' and '.', with a letter or digit at each end", *name, maxReleaseName)
	}
	if namespace := r.TargetNamespace; namespace != nil && *namespace != "" {
		return CheckNamespace(*namespace)
	}
	return nil
}

// SetProfile plans a change of a Profile, or a new one.
func (c *Client) SetProfile(ctx context.Context, request ProfileRequest) (*SharedPlan, error) {
	given, err := values.Stack{Groups: [][]values.Layer{request.Values}}.Merge()
	if err := cmp.Or(err, request.check()); err != nil {
		return nil, err
	}
	if len(given) == 0 {
		request.Values = nil
	}
	return c.planShared(ctx, func(ctx context.Context) (sharedDraft, error) {
		return c.composeProfile(ctx, request, request.Reuse.reuses(given))
	})
}

func (c *Client) composeProfile(ctx context.Context, request ProfileRequest, reuses bool) (sharedDraft, error) {
	profile := &v1alpha1.Profile{}
	if err := c.readShared(ctx, request.Key, profile); err != nil && !errors.Is(err, ErrNotFound) {
		return sharedDraft{}, err
	}
	spec, before := &profile.Spec, profile.Spec.DeepCopy()
	assign(&spec.TargetNamespace, request.TargetNamespace)
	assign(&spec.ReleaseName, request.ReleaseName)
	replace(&spec.ExtraKinds, request.ExtraKinds)
	files, filesErr := setFiles(profile, request)
	stored, valuesErr := c.setProfileValues(ctx, profile, request.Values, reuses)
	uploads := slices.Concat(files, stored)
	if err := cmp.Or(filesErr, valuesErr); err != nil {
		return sharedDraft{}, err
	}
	if err := c.engine.Inputs.CheckProfile(ctx, profile, uploads); err != nil {
		return sharedDraft{}, err
	}
	made, err := c.engine.Inputs.CopyProfile(ctx, profile, uploads)
	if err != nil {
		return sharedDraft{}, err
	}
	instances, err := c.List(ctx, request.Key.Namespace, "")
	return sharedDraft{
		object: profile, changed: profile.UID == "" || !equality.Semantic.DeepEqual(before, spec),
		uploads: uploads, staged: []content.Blob{made}, users: usersOf(profile, instances), defaults: &spec.PlaceDefaults,
		standIn: func(to *v1alpha1.InstanceSpec) {
			to.Pinned.Profile, to.Pinned.Defaults = made.Digest, spec.PlaceDefaults
		},
		in: func(s v1alpha1.Snapshot) bool { return s.Profile == made.Digest },
	}, err
}

// setFiles returns the content that has to be uploaded.
func setFiles(profile *v1alpha1.Profile, request ProfileRequest) (uploads []content.Blob, err error) {
	files := profile.Spec.Files
	find := func(path string) int {
		return slices.IndexFunc(files, func(file v1alpha1.FileOverride) bool { return file.Path == path })
	}
	for _, path := range request.RemoveFiles {
		i := find(path)
		if i < 0 {
			return nil, fmt.Errorf("the Profile %s has no file %s to remove", request.Key, path)
		}
		files = slices.Delete(files, i, i+1)
	}
	for _, path := range slices.Sorted(maps.Keys(request.Files)) {
		file := v1alpha1.FileOverride{Path: path}
		if data := request.Files[path]; len(data) > 0 {
			uploads = append(uploads, content.NewBlob(data))
			file.Content = uploads[len(uploads)-1].Digest
		}
		if i := find(path); i >= 0 {
			files[i] = file
		} else {
			files = append(files, file)
		}
	}
	profile.Spec.Files = files
	return uploads, nil
}

// setProfileValues returns the content that has to be uploaded.
func (c *Client) setProfileValues(ctx context.Context, profile *v1alpha1.Profile, layers []values.Layer, reuses bool) ([]content.Blob, error) {
	own, err := c.readValues(ctx, profile.Namespace, profile.Spec.Values, profile.Spec.StoredValues)
	set := valueSet{}.with(layers, "")
	switch {
	case reuses && err != nil:
		return nil, fmt.Errorf("cannot reuse the values of Profile %s: %w; give all of them again, or --reset-values", profile.Name, err)
	case reuses:
		set = own.with(layers, "").or(own)
	case err == nil:
		set = set.or(own)
	}
	var written v1alpha1.InstanceSpec
	uploads := set.writeTo(&written)
	profile.Spec.Values, profile.Spec.StoredValues = written.Values, written.StoredValues
	return uploads, nil
}

// A SharedSummary is a Profile or a Bundle as a list shows it.
type SharedSummary struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	State     State  `json:"state"`
	// Message is empty if it is ready.
	Message string `json:"message"`
	// Instances are those that name it.
	Instances []string `json:"instances"`
}

func summarizeShared(object metav1.Object, conditions []metav1.Condition, users []string) SharedSummary {
	s := SharedSummary{Name: object.GetName(), Namespace: object.GetNamespace(), State: StatePending, Instances: users}
	switch ready := meta.FindStatusCondition(conditions, v1alpha1.ConditionReady); {
	case ready == nil || ready.ObservedGeneration != object.GetGeneration():
	case ready.Status == metav1.ConditionTrue:
		s.State = StateReady
	case meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionStalled):
		s.State, s.Message = StateFailed, ready.Message
	default:
		s.State, s.Message = StateProgressing, ready.Message
	}
	return s
}

// A ProfileSummary is a Profile as a list shows it.
type ProfileSummary struct {
	SharedSummary
	v1alpha1.PlaceDefaults

	// Files are paths in the chart.
	Files []string `json:"files"`
	// ExtraKinds have the form KIND.GROUP.
	ExtraKinds []string `json:"extraKinds"`
}

func summarizeProfile(profile *v1alpha1.Profile, instances []v1alpha1.Instance) ProfileSummary {
	s := ProfileSummary{
		SharedSummary: summarizeShared(profile, profile.Status.Conditions, userNames(profile, instances)),
		PlaceDefaults: profile.Spec.PlaceDefaults, Files: []string{}, ExtraKinds: []string{},
	}
	for _, file := range profile.Spec.Files {
		s.Files = append(s.Files, file.Path)
	}
	for _, kind := range profile.Spec.ExtraKinds {
		s.ExtraKinds = append(s.ExtraKinds, strings.TrimSuffix(kind.Kind+"."+kind.Group, "."))
	}
	return s
}

// Profiles lists those of a namespace, or of all if it is empty.
func (c *Client) Profiles(ctx context.Context, namespace string) ([]ProfileSummary, error) {
	var list v1alpha1.ProfileList
	instances, err := c.listShared(ctx, namespace, &list)
	summaries := make([]ProfileSummary, len(list.Items))
	for i := range list.Items {
		summaries[i] = summarizeProfile(&list.Items[i], instances)
	}
	return summaries, err
}

// ProfileDetails are a Profile with its values.
type ProfileDetails struct {
	ProfileSummary

	// Keys are the paths of the values that it sets.
	Keys []string `json:"keys"`
	// Values are not masked.
	Values map[string]any `json:"values,omitempty"`
}

// Profile reads one. It leaves the values out unless they are asked for, since they may hold passwords.
func (c *Client) Profile(ctx context.Context, key Key, withValues bool) (ProfileDetails, error) {
	profile := &v1alpha1.Profile{}
	if err := c.readShared(ctx, key, profile); err != nil {
		return ProfileDetails{}, err
	}
	instances, err := c.List(ctx, key.Namespace, "")
	if err != nil {
		return ProfileDetails{}, err
	}
	details := ProfileDetails{ProfileSummary: summarizeProfile(profile, instances)}
	var merged map[string]any
	set, err := c.readValues(ctx, key.Namespace, profile.Spec.Values, profile.Spec.StoredValues)
	if err == nil {
		merged, err = set.whole().Merge()
	}
	if details.Keys = leafKeys("", merged); !withValues {
		// The rest is worth showing to someone who may not read Secrets, and the state tells of values that are lost.
		return details, nil
	}
	details.Values = merged
	return details, err
}

func leafKeys(prefix string, tree map[string]any) []string {
	keys := []string{}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		path := prefix + strings.ReplaceAll(key, ".", `\.`)
		if inner, _ := tree[key].(map[string]any); len(inner) > 0 {
			keys = append(keys, leafKeys(path+".", inner)...)
		} else {
			keys = append(keys, path)
		}
	}
	return keys
}

// ProfileFile reads one of a Profile's files.
func (c *Client) ProfileFile(ctx context.Context, key Key, path string) ([]byte, error) {
	profile := &v1alpha1.Profile{}
	if err := c.readShared(ctx, key, profile); err != nil {
		return nil, err
	}
	switch i := slices.IndexFunc(profile.Spec.Files, func(file v1alpha1.FileOverride) bool { return file.Path == path }); {
	case i < 0:
		return nil, fmt.Errorf("the Profile %s has no file %s", key, path)
	case profile.Spec.Files[i].Content == "":
		return []byte(profile.Spec.Files[i].Text), nil
	default:
		return c.store.Get(ctx, key.Namespace, profile.Spec.Files[i].Content)
	}
}
