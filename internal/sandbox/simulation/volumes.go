package simulation

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	provisioner   = "sandbox.davit.io/volumes"
	provisionedBy = "pv.kubernetes.io/provisioned-by"
	// classRetry is how often a claim looks for a class that does not exist yet.
	classRetry = time.Second
)

func (s *simulator) createStorageClass(ctx context.Context) error {
	_, err := s.client.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "standard",
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:          provisioner,
		AllowVolumeExpansion: new(true),
	}, metav1.CreateOptions{})
	return err
}

// simulateVolumes is the provisioner of every class. The controller manager does the binding.
func (s *simulator) simulateVolumes(ctx context.Context) error {
	s.informers.Storage().V1().StorageClasses().Informer()
	if err := control(ctx, s, s.informers.Core().V1().PersistentVolumeClaims().Informer(), s.serveClaim); err != nil {
		return err
	}
	return control(ctx, s, s.informers.Core().V1().PersistentVolumes().Informer(), s.reclaim)
}

func (s *simulator) serveClaim(ctx context.Context, claim *corev1.PersistentVolumeClaim) (time.Duration, error) {
	if claim.Status.Phase == corev1.ClaimBound {
		return 0, s.expand(ctx, claim)
	}
	// A claim that names or selects its volume waits for that one.
	if claim.DeletionTimestamp != nil || claim.Spec.VolumeName != "" || claim.Spec.Selector != nil {
		return 0, nil
	}
	name := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, ""))
	policy := corev1.PersistentVolumeReclaimDelete
	if name != "" {
		class, err := s.informers.Storage().V1().StorageClasses().Lister().Get(name)
		if err != nil {
			return classRetry, err
		}
		// The scheduler names a node only for a class that has a provisioner.
		late := ptr.Deref(class.VolumeBindingMode, "") == storagev1.VolumeBindingWaitForFirstConsumer && class.Provisioner != "kubernetes.io/no-provisioner"
		if late && claim.Annotations["volume.kubernetes.io/selected-node"] == "" {
			return 0, nil
		}
		policy = ptr.Deref(class.ReclaimPolicy, policy)
	}
	_, err := s.client.CoreV1().PersistentVolumes().Create(ctx, volumeFor(claim, name, policy), metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return 0, nil
	}
	return 0, err
}

func volumeFor(claim *corev1.PersistentVolumeClaim, class string, policy corev1.PersistentVolumeReclaimPolicy) *corev1.PersistentVolume {
	name := "pvc-" + string(claim.UID)
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{provisionedBy: provisioner}},
		Spec: corev1.PersistentVolumeSpec{
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			VolumeAttributesClassName:     claim.Spec.VolumeAttributesClassName,
			StorageClassName:              class,
			PersistentVolumeReclaimPolicy: policy,
			ClaimRef: &corev1.ObjectReference{
				APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID,
			},
			// Unlike a host path, a CSI volume is one that the controller manager never touches on disk.
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: "sandbox.davit.io", VolumeHandle: name},
			},
		},
	}
}

// expand grows a bound claim, and its volume, to the size that it asks for.
func (s *simulator) expand(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	size := claim.Spec.Resources.Requests.Storage()
	if size.Cmp(*claim.Status.Capacity.Storage()) <= 0 {
		return nil
	}
	volume, err := s.client.CoreV1().PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	volume.Spec.Capacity = corev1.ResourceList{corev1.ResourceStorage: *size}
	volume.ResourceVersion = "" // a conflict on the volume would not bring the claim back here
	if _, err := s.client.CoreV1().PersistentVolumes().Update(ctx, volume, metav1.UpdateOptions{}); err != nil {
		return err
	}
	claim = claim.DeepCopy()
	claim.Status.Capacity = volume.Spec.Capacity
	_, err = s.client.CoreV1().PersistentVolumeClaims(claim.Namespace).UpdateStatus(ctx, claim, metav1.UpdateOptions{})
	return err
}

func (s *simulator) reclaim(ctx context.Context, volume *corev1.PersistentVolume) (time.Duration, error) {
	if volume.Annotations[provisionedBy] != provisioner || volume.DeletionTimestamp != nil ||
		volume.Status.Phase != corev1.VolumeReleased || volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete {
		return 0, nil
	}
	return 0, s.client.CoreV1().PersistentVolumes().Delete(ctx, volume.Name, *metav1.NewRVDeletionPrecondition(volume.ResourceVersion))
}
