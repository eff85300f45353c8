package topology

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/topology/member"
	"github.com/davit-io/davit/internal/app/topology/probe"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/kube/fleet"
	"github.com/davit-io/davit/internal/kube/redact"
	"github.com/davit-io/davit/internal/release"
	"github.com/davit-io/davit/internal/tosca"
)

// addressLife is how long the address of a cluster's node is used.
const addressLife = time.Minute

// reach has the rights that the Topology's Instances have in a namespace.
func (p *pass) reach(ctx context.Context, namespace string) (fleet.Target, error) {
	return p.reachOn(ctx, p.t.Spec.Cluster, namespace)
}

func (p *pass) reachOn(ctx context.Context, cluster, namespace string) (fleet.Target, error) {
	return p.fleet.Reach(ctx, fleet.Access{
		Place: v1alpha1.Place{Cluster: cluster, Namespace: namespace, StorageNamespace: namespace}, HubNamespace: p.t.Namespace, ServiceAccount: p.t.Spec.ServiceAccountName,
	})
}

// read is nil for an object that does not exist.
func (p *pass) read(ctx context.Context, ref tosca.ObjectRef) (*unstructured.Unstructured, error) {
	target, err := p.reach(ctx, ref.Namespace)
	if err != nil {
		return nil, err
	}
	return probe.Object(ctx, target.Cluster, ref)
}

// reread brings the memo of a node's objects up to date. Unless it must be fresh, the watches tell what has changed.
func (p *pass) reread(ctx context.Context, node *tosca.Node, fresh bool) error {
	inst := p.members[node.Name]
	for _, ref := range node.Objects {
		if !probe.HasAttributes(ref) {
			continue
		}
		if inst == nil {
			delete(p.objects, ref)
			continue
		}
		owner := release.OwnerOf(inst)
		target, err := p.reach(ctx, ref.Namespace)
		if err != nil {
			return err
		}
		if known, read := p.objects[ref]; !fresh && read && isAsSeen(known, ref, target.Watches.Seen(apply.Scope, owner.Release)) {
			continue
		}
		live, err := p.read(ctx, ref)
		if err != nil {
			return err
		}
		if live != nil && !owner.Owns(live) {
			live = nil
		}
		p.objects[ref] = live
	}
	return nil
}

// isAsSeen passes over changes of a workload's status.
func isAsSeen(known *unstructured.Unstructured, ref tosca.ObjectRef, sightings []kube.Sighting) bool {
	i := slices.IndexFunc(sightings, func(s kube.Sighting) bool { return s.Kind == ref.Kind && s.Name == ref.Name })
	if i < 0 || known == nil {
		return i < 0 && known == nil
	}
	seen := sightings[i].Object
	return seen.ResourceVersion == known.GetResourceVersion() || seen.Generation > 0 && seen.UID == known.GetUID() && seen.Generation == known.GetGeneration() && isCurrent(known)
}

// isCurrent reports whether a workload's controller has seen its spec.
func isCurrent(workload *unstructured.Unstructured) bool {
	observed, _, _ := unstructured.NestedInt64(workload.Object, "status", "observedGeneration")
	return observed >= workload.GetGeneration()
}

func replicasIn(workload *unstructured.Unstructured) *int32 {
	if workload == nil {
		return nil
	}
	count, _, _ := unstructured.NestedInt64(workload.Object, "spec", "replicas")
	return new(int32(count)) //nolint:gosec // the API server keeps it in that range
}

// readAddress leaves it empty for an identity that may not list nodes.
func (p *pass) readAddress(ctx context.Context) error {
	if time.Since(p.addressAt) < addressLife {
		return nil
	}
	target, err := p.reach(ctx, p.status.Namespace)
	if err != nil {
		return err
	}
	address, err := probe.Address(ctx, target.Cluster)
	if err == nil {
		p.address = address
	} else if !apierrors.IsForbidden(err) {
		return fmt.Errorf("looking for the address of a node: %w", err)
	}
	p.addressAt = time.Now()
	return nil
}

// readSecret reads one of the hub's for get_secret. It is nil if there is none.
func (p *pass) readSecret(ctx context.Context, name string) (map[string][]byte, error) {
	hub, err := p.reachOn(ctx, "", p.t.Namespace)
	if err != nil {
		return nil, err
	}
	secret, err := hub.Cluster.Clientset.CoreV1().Secrets(p.t.Namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("get_secret: %w", err)
	}
	data := map[string][]byte{}
	maps.Copy(data, secret.Data)
	return data, nil
}

// live is what is known without a request.
func (p *pass) live() tosca.Live {
	live := tosca.Live{Objects: p.objects, Address: p.address, States: map[string]string{}, JobIDs: map[string]string{}}
	for _, node := range p.status.Nodes {
		live.States[node.Name], live.JobIDs[node.Name] = node.State, cmp.Or(node.Job, &v1alpha1.JobRun{}).Name
	}
	return live
}

// render reads afresh what a rendering needs, until it needs no more.
func (p *pass) render(ctx context.Context, node string, with func(tosca.Live) (tosca.Rendering, error)) ([]*unstructured.Unstructured, error) {
	live := p.live()
	live.Objects, live.Secrets = map[tosca.ObjectRef]*unstructured.Unstructured{}, map[string]map[string][]byte{}
	for asked := map[tosca.Need]bool{}; ; {
		rendering, err := with(live)
		if err != nil {
			return nil, failedError{err}
		}
		if len(rendering.Needs) == 0 {
			return member.Objects(p.t, node, rendering, live.Secrets), nil
		}
		if !slices.ContainsFunc(rendering.Needs, func(need tosca.Need) bool { return !asked[need] }) {
			p.comeBack(quickSurvey)
			return nil, wait("waiting for %s", rendering.Needs[0])
		}
		for _, need := range rendering.Needs {
			switch asked[need] = true; need.Kind {
			case tosca.NeedObject:
				live.Objects[need.Object], err = p.read(ctx, need.Object)
			case tosca.NeedSecret:
				live.Secrets[need.Object.Name], err = p.readSecret(ctx, need.Object.Name)
			default:
				err = p.readAddress(ctx)
				live.Address = p.address
			}
			if err != nil {
				return nil, err
			}
		}
	}
}

// mask takes the values of a node's get_secret out of what its pods or the cluster have said.
func (p *pass) mask(ctx context.Context, node, text string) string {
	masker, known := p.maskers[node]
	if !known && p.compiled != nil {
		var values []json.RawMessage
		rendering, _ := p.compiled.Render(node, tosca.Live{}) // a node that cannot be rendered has handed nothing out
		for _, need := range rendering.Needs {
			if need.Kind != tosca.NeedSecret {
				continue
			}
			data, err := p.readSecret(ctx, need.Object.Name)
			if err != nil && !apierrors.IsForbidden(err) {
				return tosca.Redacted
			}
			for _, value := range data {
				whole, _ := json.Marshal(string(value)) // strings always encode
				values = append(values, whole)
			}
		}
		if len(values) > 0 {
			masker = redact.FromJSON(values...)
		}
		p.maskers[node] = masker
	}
	return masker.Text(text)
}
