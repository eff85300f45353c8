package topologies

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/home"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/app/topology/probe"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/tosca"
)

// A site is what a preview reads of a Topology's Instances and its cluster.
type site struct {
	*Client
	t *v1alpha1.Topology
	// members are its Instances, by node.
	members map[string]*v1alpha1.Instance
}

func (c *Client) siteOf(ctx context.Context, t *v1alpha1.Topology) (*site, error) {
	s := &site{c, t.DeepCopy(), map[string]*v1alpha1.Instance{}}
	if t.UID == "" {
		return s, nil
	}
	instances, err := c.core.List(ctx, t.Namespace, v1alpha1.TopologyLabel+"="+t.Name)
	for i := range instances {
		if node := instances[i].Annotations[member.NodeAnnotation]; instances[i].Name == member.Name(t, node) {
			s.members[node] = &instances[i]
		}
	}
	return s, err
}

// reach connects as the Topology's Instances do in a namespace.
func (s *site) reach(ctx context.Context, namespace string) (*kube.Cluster, error) {
	inst := member.New(s.t, member.Shared)
	member.Deploy(inst, s.t, "", namespace)
	return s.core.ClusterOf(ctx, inst)
}

// readNamespace is nil if there is none.
func (s *site) readNamespace(ctx context.Context, name string) (*metav1.PartialObjectMetadata, error) {
	target, err := s.reach(ctx, name)
	if err != nil {
		return nil, err
	}
	return target.GetMetadata(ctx, kube.Namespaces.Address("", "", name))
}

// A sketch is a node's objects as far as they are known now.
type sketch struct {
	// shown has placeholders for what get_secret gives. full has the values, if they could be read.
	shown, full tosca.Rendering
	// live is what shown was made with.
	live tosca.Live
}

func hasSecrets(r tosca.Rendering) bool {
	return slices.ContainsFunc(r.Needs, func(need tosca.Need) bool { return need.Kind == tosca.NeedSecret })
}

// sketch reads what a rendering needs. What another node has yet to make stays a placeholder.
func (s *site) sketch(ctx context.Context, compiled *tosca.Topology, node string) (k sketch, err error) {
	live := tosca.Live{Objects: map[tosca.ObjectRef]*unstructured.Unstructured{}, Secrets: map[string]map[string][]byte{}, States: map[string]string{}}
	for i := range s.t.Status.Nodes {
		live.States[s.t.Status.Nodes[i].Name] = s.t.Status.Nodes[i].State
	}
	for asked := map[tosca.Need]bool{}; ; {
		if k.full, err = renderNode(compiled, node, live); err != nil {
			return k, err
		}
		needs := slices.DeleteFunc(slices.Clone(k.full.Needs), func(need tosca.Need) bool { return asked[need] })
		if len(needs) == 0 {
			break
		}
		for _, need := range needs {
			asked[need] = true
			if err := s.supply(ctx, &live, need); err != nil && !apierrors.IsForbidden(err) {
				return k, err
			}
		}
	}
	k.full.Objects = member.Objects(s.t, node, k.full, live.Secrets)
	k.live, k.live.Secrets = live, nil
	k.shown, err = renderNode(compiled, node, k.live)
	return k, err
}

func (s *site) supply(ctx context.Context, live *tosca.Live, need tosca.Need) error {
	if need.Kind == tosca.NeedSecret {
		var secret corev1.Secret
		err := s.hub.Get(ctx, client.Key{Namespace: s.t.Namespace, Name: need.Object.Name}, &secret)
		if err == nil {
			live.Secrets[secret.Name] = map[string][]byte{}
			maps.Copy(live.Secrets[secret.Name], secret.Data)
		} else if apierrors.IsNotFound(err) {
			live.Secrets[need.Object.Name] = nil
		}
		return ctrlclient.IgnoreNotFound(err)
	}
	target, err := s.reach(ctx, s.t.Status.Namespace)
	if err != nil {
		return err
	}
	if need.Kind == tosca.NeedAddress {
		live.Address, err = probe.Address(ctx, target)
		return err
	}
	object, err := probe.Object(ctx, target, need.Object)
	if err == nil && (object != nil || need.Node == "") {
		live.Objects[need.Object] = object
	}
	return err
}

// whyNamespaceStays is empty if an undeployment that deletes these objects would take the default namespace along.
func (s *site) whyNamespaceStays(ctx context.Context, deleted map[v1alpha1.ObjectRef]bool) (string, error) {
	name := s.t.Status.Namespace
	if shared := s.members[member.Shared]; shared == nil || shared.Annotations[member.OwnerAnnotation] == "" {
		return "it was not created for this topology", nil
	}
	target, err := s.reach(ctx, name)
	if err != nil {
		return "", err
	}
	claims, err := target.Clientset.CoreV1().PersistentVolumeClaims(name).List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", fmt.Errorf("looking for claims in the namespace %s: %w", name, err)
	}
	instances, err := s.core.List(ctx, "", "")
	if apierrors.IsForbidden(err) {
		instances, err = s.core.List(ctx, s.t.Namespace, "")
	}
	return home.WhyKeep(s.t, claims.Items, instances, func(ref v1alpha1.ObjectRef) bool { return deleted[ref] }), err
}
