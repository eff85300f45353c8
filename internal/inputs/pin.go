package inputs

import (
	"context"
	"slices"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content"
)

// Pin copies the Profile and the sources that a spec names, whatever its own Pinned says. The caller stores the blobs.
//
// earlier holds what Pin gave for the caller before, newest first, whose content must still be on the hub.
// With it, unchanged content gives the same Pinned in every process, and a deleted Profile stays as it was.
// The error may be a *MissingError. While the watches show no change, Pin sends no request.
func (r *Resolver) Pin(ctx context.Context, namespace string, spec *v1alpha1.InstanceSpec, earlier ...v1alpha1.Pinned) (v1alpha1.Pinned, []content.Blob, error) {
	a := asker{namespace: namespace, spec: spec}
	for _, was := range earlier {
		a.earlier = append(a.earlier, v1alpha1.Snapshot{Profile: was.Profile, ValuesFrom: was.ValuesFrom})
	}
	var (
		pinned v1alpha1.Pinned
		blobs  []content.Blob
	)
	if spec.Profile != "" {
		blob, profile, err := r.resolveProfile(ctx, a)
		if err != nil {
			return v1alpha1.Pinned{}, nil, err
		}
		pinned.Profile, blobs = blob.Digest, append(blobs, blob)
		if profile != nil {
			pinned.Defaults = profile.Spec.PlaceDefaults
		} else {
			pinned.Defaults = earlier[slices.IndexFunc(earlier, func(was v1alpha1.Pinned) bool { return was.Profile == blob.Digest })].Defaults
		}
	}
	if len(spec.ValuesFrom) > 0 {
		made, err := r.copySources(ctx, a)
		if err != nil {
			return v1alpha1.Pinned{}, nil, err
		}
		blob := encode(made)
		pinned.ValuesFrom, blobs = blob.Digest, append(blobs, blob)
	}
	return pinned, blobs, nil
}

// resolveNamed adds the Profile and the sources, pinned or as they are now.
func (r *Resolver) resolveNamed(ctx context.Context, inst *v1alpha1.Instance, resolved *Resolved) error {
	a, snapshot := askerOf(inst), &resolved.Snapshot
	snapshot.Profile, snapshot.ValuesFrom, resolved.Defaults = inst.Spec.Pinned.Profile, inst.Spec.Pinned.ValuesFrom, inst.Spec.Pinned.Defaults
	if snapshot.Profile == "" && inst.Spec.Profile != "" {
		blob, profile, err := r.resolveProfile(ctx, a)
		if err != nil {
			return err
		}
		snapshot.Profile, resolved.Defaults = resolved.add(blob), presentPlace(inst)
		if profile != nil {
			resolved.Defaults = profile.Spec.PlaceDefaults
		}
	}
	if snapshot.ValuesFrom != "" {
		return r.checkPinned(ctx, a)
	}
	if len(inst.Spec.ValuesFrom) == 0 {
		return nil
	}
	made, err := r.copySources(ctx, a)
	if err == nil && len(made.Parts) > 0 {
		snapshot.ValuesFrom = resolved.add(encode(made))
	}
	return err
}

// Behind reports whether an Instance has yet to deploy a change of its Profile or its sources.
// Such a change leaves its generation as it is, so its conditions do not show it at once.
func (r *Resolver) Behind(ctx context.Context, inst *v1alpha1.Instance) bool {
	var now Resolved
	history := inst.Status.History
	if len(history) == 0 || inst.Spec.RollbackTo != 0 || r.resolveNamed(ctx, inst, &now) != nil {
		return false
	}
	deployed := history[len(history)-1].Inputs
	return deployed.Profile != now.Snapshot.Profile || deployed.ValuesFrom != now.Snapshot.ValuesFrom
}
