package guest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
)

// clusterWide are the built-in kinds that tests make outside namespaces. A Node, for one, may be named after davit and is not theirs.
var clusterWide = []string{
	"namespaces", "customresourcedefinitions", "clusterroles", "clusterrolebindings", "storageclasses", "priorityclasses",
	"validatingadmissionpolicies", "validatingadmissionpolicybindings", "mutatingadmissionpolicies", "mutatingadmissionpolicybindings",
	"validatingwebhookconfigurations", "mutatingwebhookconfigurations",
}

// borrowed are other projects' groups, whose CRDs davit's modules or the tests install.
var borrowed = []string{services.GroupVersion.Group, upgrademgr.GroupVersion.Group, "helm.toolkit.fluxcd.io"}

func isOurs(name string) bool {
	return name != mark && strings.Contains(name, Word) || slices.ContainsFunc(borrowed, func(group string) bool { return strings.HasSuffix(name, group) })
}

// A leftover is an object that the tests own.
type leftover struct {
	metav1.PartialObjectMetadata
	resource schema.GroupVersionResource
	// root means that it goes with no namespace and no CRD.
	root bool
}

func (l leftover) String() string {
	return l.resource.Resource + " " + strings.TrimPrefix(l.Namespace+"/"+l.Name, "/")
}

// find returns the roots, and the other objects that have a finalizer.
func (s *Stay) find(ctx context.Context) (found []leftover, err error) {
	served, err := discovery.ServerPreferredResources(s.typed.Discovery())
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, served))
	if err != nil {
		return nil, err
	}
	for resource := range resources {
		all, err := s.anyKind.Resource(resource).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue // its CRD has just gone
		} else if err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource.GroupResource(), err)
		}
		for _, item := range all.Items {
			root := slices.Contains(clusterWide, resource.Resource) && isOurs(item.Name)
			if root || len(item.Finalizers) > 0 && (isOurs(item.Namespace) || isOurs(resource.Group)) {
				found = append(found, leftover{item, resource, root})
			}
		}
	}
	return found, nil
}

// sweep deletes the roots, and takes off the finalizers for which no operator is left.
func (s *Stay) sweep(ctx context.Context) error {
	return poll(ctx, func(ctx context.Context) error {
		found, err := s.find(ctx)
		if len(found) == 0 {
			return err
		}
		for _, l := range found {
			var refusal error
			switch objects := s.anyKind.Resource(l.resource).Namespace(l.Namespace); {
			case l.root && l.DeletionTimestamp == nil:
				refusal = objects.Delete(ctx, l.Name, metav1.DeleteOptions{})
			// The API server deletes a CRD's objects under that finalizer.
			case len(l.Finalizers) > 0 && l.resource.Resource != "customresourcedefinitions":
				_, refusal = objects.Patch(ctx, l.Name, types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`), metav1.PatchOptions{})
			}
			err = errors.Join(err, client.IgnoreNotFound(refusal))
		}
		return errors.Join(fmt.Errorf("%d objects of the tests are still there, such as %s", len(found), found[0]), err)
	})
}

// poll tries until there is no error, or gives the last one that the end of ctx has not caused.
func poll(ctx context.Context, try func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		err := try(ctx)
		if ctx.Err() == nil {
			last = err
		}
		return err == nil, nil
	})
	if err != nil {
		return errors.Join(err, last)
	}
	return nil
}
