package binding

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/parameters"
	"github.com/davit-io/davit/internal/service/secret"
)

// ownerOf makes a binding the controller of its Secret, or of its retired self.
func ownerOf(b *services.ServiceBinding) metav1.OwnerReference {
	return *metav1.NewControllerRef(b, services.GroupVersion.WithKind(services.BindingKind))
}

func formatOf(b *services.ServiceBinding) secret.Format {
	return secret.Format{Key: b.Spec.SecretKey, RootKey: b.Spec.SecretRootKey, Template: b.Spec.SecretTemplate}
}

// owns is true of the Secret that the binding controls or has written, and of the one that its namesake has let go.
func (s *subject) owns(live *corev1.Secret) bool {
	if controller := metav1.GetControllerOfNoCopy(live); controller != nil {
		return controller.UID == s.binding.UID
	}
	delivered := s.pass.Journal.Secret
	return delivered != nil && delivered.UID == string(live.UID) || live.Annotations[services.ReleasedAnnotation] == s.binding.Name
}

// readSecret is nil if there is none, and Blocked if the name is another's.
func (s *subject) readSecret(ctx context.Context) (*corev1.Secret, error) {
	if why := misnamed(s.binding); why != "" {
		return nil, lifecycle.Blocked(why)
	}
	live := &corev1.Secret{}
	switch err := s.pass.Hub.Get(ctx, client.ObjectKey{Namespace: s.binding.Namespace, Name: s.binding.SecretName()}, live); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading the Secret %s: %w", s.binding.SecretName(), err)
	case !s.owns(live):
		return nil, lifecycle.Blocked(fmt.Sprintf("the Secret %s exists and is not this binding's: delete it, or choose another secretName", live.Name))
	}
	return live, nil
}

// Delivered has the values in the binding's Secret, if that can be read.
func (s *subject) Delivered(ctx context.Context) (values []json.RawMessage) {
	live, _ := s.readSecret(ctx)
	for key, value := range cmp.Or(live, &corev1.Secret{}).Data {
		if !secret.Describes(key) {
			whole, _ := json.Marshal(string(value)) // strings always encode
			values = append(values, value, whole)
		}
	}
	return values
}

func (s *subject) instanceKeys() secret.Instance {
	inst := s.inst
	keys := secret.Instance{
		Name: inst.ExternalName(), ID: inst.Status.InstanceID, Offering: inst.Spec.ServiceOfferingName, Plan: inst.Spec.ServicePlanName,
		Tags: slices.Concat(inst.Status.Tags, inst.Spec.CustomTags),
	}
	if inst.Annotations[services.UseMetadataNameAnnotation] == "true" {
		keys.Name = inst.Name
	}
	return keys
}

// describe sums a Secret up. Of its labels and annotations, only those with these keys count.
func (s *subject) describe(live *corev1.Secret, labels, annotations []string) *services.Delivery {
	pick := func(from map[string]string, keys []string) (picked []string) {
		for _, key := range keys {
			if value, has := from[key]; has {
				picked = append(picked, key, value)
			}
		}
		return picked
	}
	keys := s.instanceKeys()
	return &services.Delivery{
		UID: string(live.UID), BindingID: s.binding.Status.BindingID, Generation: s.binding.Generation, Labels: labels, Annotations: annotations,
		Instance: lifecycle.PlainDigest(keys.Name, keys.ID, keys.Offering, keys.Plan, keys.Tags),
		Content:  s.pass.Key.Digest(live.Type, live.Data, pick(live.Labels, labels), pick(live.Annotations, annotations), metav1.IsControlledBy(live, s.binding)),
	}
}

// current reports whether a Secret is as it was written, from what it would be written from now.
func (s *subject) current(live *corev1.Secret) bool {
	was := s.pass.Journal.Secret
	if was == nil || live == nil {
		return false
	}
	now := s.describe(live, was.Labels, was.Annotations)
	if !s.pass.Key.Knows(was.Content) {
		was.UID, was.Instance, was.Content = now.UID, now.Instance, now.Content
	}
	// The spec of an instance that is not settled names what is not so yet.
	return was.BindingID == now.BindingID && was.Generation == now.Generation && was.Content == now.Content && (was.Instance == now.Instance || !services.Settled(s.inst))
}

// deliver keeps the Secret right. lost means that only a new binding can do that.
func (s *subject) deliver(ctx context.Context) (lost bool, err error) {
	j, step := s.pass.Journal, lifecycle.Step{Name: "secret", Type: services.Create}
	if s.Usable() {
		step.Type = services.Update
	}
	live, err := s.readSecret(ctx)
	if err != nil {
		return false, err
	}
	if s.current(live) {
		s.pass.Succeed(step)
		return false, nil
	}
	err = s.pass.Try(ctx, step, func() error {
		credentials, err := s.pass.Credentials(ctx)
		if lost = errors.Is(err, lifecycle.ErrCredentialsLost) && !s.binding.IsRetired(); lost {
			return nil
		} else if err != nil {
			return err
		}
		content, err := secret.Shape(formatOf(s.binding), s.instanceKeys(), credentials)
		if err != nil {
			return lifecycle.Final(err)
		}
		if err := s.write(ctx, live, s.marked(content)); err != nil {
			return fmt.Errorf("writing the Secret %s: %w", s.binding.SecretName(), parameters.Masker(credentials).Error(err))
		}
		j.Last = step.Type
		s.pass.Succeed(step)
		return nil
	})
	return lost, err
}

func (s *subject) marked(content secret.Content) secret.Content {
	marks := metav1.ObjectMeta{Labels: content.Labels, Annotations: content.Annotations}
	metav1.SetMetaDataLabel(&marks, services.ManagedLabel, "true")
	metav1.SetMetaDataAnnotation(&marks, services.BindingAnnotation, s.binding.Name)
	if s.binding.IsRetired() {
		metav1.SetMetaDataLabel(&marks, services.StaleLabel, s.binding.Labels[services.StaleLabel])
	}
	content.Labels, content.Annotations = marks.Labels, marks.Annotations
	return content
}

// overlay replaces the entries that were davit's, and leaves those of others.
func overlay(live map[string]string, old []string, own map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, live)
	maps.DeleteFunc(merged, func(key, _ string) bool { return slices.Contains(old, key) || key == services.ReleasedAnnotation })
	maps.Copy(merged, own)
	return merged
}

func (s *subject) write(ctx context.Context, live *corev1.Secret, content secret.Content) (err error) {
	b, was := s.binding, cmp.Or(s.pass.Journal.Secret, &services.Delivery{})
	next := cmp.Or(live.DeepCopy(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: b.Namespace, Name: b.SecretName()}})
	next.Type, next.Data = content.Type, content.Data
	next.Labels, next.Annotations = overlay(next.Labels, was.Labels, content.Labels), overlay(next.Annotations, was.Annotations, content.Annotations)
	if !metav1.IsControlledBy(next, b) {
		next.OwnerReferences = append(slices.DeleteFunc(next.OwnerReferences, s.isOwner), ownerOf(b))
	}
	switch {
	case live == nil:
		if err = s.pass.Hub.Create(ctx, next); err != nil {
			return err
		}
		if was.BindingID != "" {
			s.pass.Events.Eventf(b, nil, corev1.EventTypeWarning, services.EventSecretDeleted, "Repair", "The Secret %s was gone", next.Name)
		}
		s.pass.Events.Eventf(b, nil, corev1.EventTypeNormal, services.EventSecretCreated, "Create", "The Secret %s has been created", next.Name)
	case equality.Semantic.DeepEqual(live, next):
	case live.Type != next.Type, live.Immutable != nil && *live.Immutable:
		err = s.replace(ctx, live, next)
	default:
		err = s.pass.Hub.Update(ctx, next)
	}
	if err != nil {
		return err
	}
	if live != nil && was.UID == string(live.UID) && was.BindingID == b.Status.BindingID && was.Content != s.describe(live, was.Labels, was.Annotations).Content {
		s.pass.Events.Eventf(b, nil, corev1.EventTypeWarning, services.EventSecretRepaired, "Repair", "The Secret %s had been changed, and has been put right", next.Name)
	}
	s.pass.Journal.Secret = s.describe(next, slices.Sorted(maps.Keys(content.Labels)), slices.Sorted(maps.Keys(content.Annotations)))
	return nil
}

// replace is for a Secret that cannot be updated. It goes only once the server has found no fault with its successor.
func (s *subject) replace(ctx context.Context, live, next *corev1.Secret) error {
	next.ResourceVersion, next.UID, next.ManagedFields = "", "", nil
	if err := s.pass.Hub.Create(ctx, next.DeepCopy(), client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	if err := s.pass.Hub.Delete(ctx, live, client.Preconditions{UID: &live.UID}); client.IgnoreNotFound(err) != nil {
		return err
	}
	return s.pass.Hub.Create(ctx, next)
}

func (s *subject) isOwner(owner metav1.OwnerReference) bool { return owner.UID == s.binding.UID }

// Release deletes the binding's own Secret or, if the credentials stay valid, keeps the garbage collector from it.
func (s *subject) Release(ctx context.Context, kept bool) error {
	live, err := s.readSecret(ctx)
	if _, foreign := errors.AsType[*lifecycle.Rest](err); foreign {
		return nil
	} else if live == nil {
		return err
	}
	if kept {
		if err := s.keepRetired(ctx); err != nil {
			return err
		}
		live.OwnerReferences = slices.DeleteFunc(live.OwnerReferences, s.isOwner)
		metav1.SetMetaDataAnnotation(&live.ObjectMeta, services.ReleasedAnnotation, s.binding.Name)
		return client.IgnoreNotFound(s.pass.Hub.Update(ctx, live))
	}
	// One that was let go, and that this binding has never written, still has credentials that are valid.
	if _, released := live.Annotations[services.ReleasedAnnotation]; released {
		return nil
	}
	return client.IgnoreNotFound(s.pass.Hub.Delete(ctx, live, client.Preconditions{UID: &live.UID}))
}
