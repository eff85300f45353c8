package admission

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/util/retry"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/operator/version"
)

type resource[P any] interface {
	Get(context.Context, string, metav1.GetOptions) (P, error)
	Update(context.Context, P, metav1.UpdateOptions) (P, error)
	Patch(context.Context, string, types.PatchType, []byte, metav1.PatchOptions, ...string) (P, error)
}

// ensure sets one part of an object, unless a newer davit has, and returns the object.
// It replaces the part, since an apply would keep a selector that someone has added.
func ensure[T, Part any, P interface {
	*T
	metav1.Object
	runtime.Object
}](ctx context.Context, own version.Version, name string, objects resource[P], want Part, part func(*T) *Part) (P, error) {
	object := P(new(T))
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	if err != nil {
		return nil, err
	}
	object.GetObjectKind().SetGroupVersionKind(kinds[0])
	object.SetName(name)
	object.SetResourceVersion(apply.Absent)
	own.Mark(object)
	*part(object) = want
	creation, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	err = retry.OnError(retry.DefaultRetry, kube.IsRace, func() (err error) {
		object, err = objects.Get(ctx, name, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
			// RBAC can limit an apply to a name, which it cannot do for a create.
			object, err = objects.Patch(ctx, name, types.ApplyPatchType, creation, metav1.PatchOptions{FieldManager: "davit", Force: new(true)})
		case err == nil && own.Writes(object, equality.Semantic.DeepEqual(*part(object), want)):
			own.Mark(object)
			*part(object) = want
			object, err = objects.Update(ctx, object, metav1.UpdateOptions{})
		}
		return err
	})
	switch {
	case apierrors.IsNotFound(err):
		return nil, fmt.Errorf("the hub does not serve %s: davit needs Kubernetes 1.30 or later", kinds[0].Kind)
	case err != nil:
		return nil, fmt.Errorf("installing %s %s: %w", kinds[0].Kind, name, err)
	}
	return object, nil
}
