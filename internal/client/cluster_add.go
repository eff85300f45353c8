package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	// verdictLimit has room for the operator's slowest check.
	verdictLimit = time.Minute
	verdictPoll  = 100 * time.Millisecond
)

// A ClusterChange adds a Cluster, or changes one. What it does not name stays as it is.
type ClusterChange struct {
	Name string
	// Kubeconfig must be self-contained. It may be nil if the Cluster exists.
	Kubeconfig []byte
	// SecretNamespace is where it is stored. Default: where AddCluster stored the last one, or davit-system.
	SecretNamespace string
	Labels          map[string]string
	Unlabel         []string
	// Grant replaces what its namespaces were granted, and Revoke names namespaces that lose their grant.
	Grant  v1alpha1.Grant
	Revoke []string
	// Wait waits until the operator has tried the Cluster. If new credentials fail where the old ones worked, those are put back.
	Wait bool
}

// kubeconfigName names the Secret in which AddCluster stores a kubeconfig.
func kubeconfigName(cluster string) string { return "davit.cluster." + cluster }

func (change ClusterChange) check() error {
	namespaces := slices.Concat(change.Grant.Namespaces, change.Revoke,
		slices.DeleteFunc(slices.Clone(change.Grant.TargetNamespaces), func(name string) bool { return name == "*" }))
	for _, name := range append(namespaces, cmp.Or(change.SecretNamespace, v1alpha1.LeaseNamespace)) {
		if err := CheckNamespace(name); err != nil {
			return err
		}
	}
	return v1alpha1.CheckShard(change.Labels[v1alpha1.ShardLabel])
}

// applied returns a Cluster as it would be. current is nil if there is none.
func (change ClusterChange) applied(current *v1alpha1.Cluster) *v1alpha1.Cluster {
	next := cmp.Or(current.DeepCopy(), &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: change.Name}})
	if ref := &next.Spec.Kubeconfig; change.Kubeconfig != nil {
		// A Secret of another name is another tool's, and is left alone.
		if ref.Name != kubeconfigName(change.Name) {
			ref.Namespace = v1alpha1.LeaseNamespace
		}
		*ref = v1alpha1.KubeconfigRef{Namespace: cmp.Or(change.SecretNamespace, ref.Namespace), Name: kubeconfigName(change.Name)}
	}
	for key, value := range change.Labels {
		metav1.SetMetaDataLabel(&next.ObjectMeta, key, value)
	}
	maps.DeleteFunc(next.Labels, func(key, _ string) bool { return slices.Contains(change.Unlabel, key) })

	var grants []v1alpha1.Grant
	for _, grant := range next.Spec.Grants {
		grant.Namespaces = slices.DeleteFunc(grant.Namespaces, func(name string) bool {
			return slices.Contains(change.Revoke, name) || slices.Contains(change.Grant.Namespaces, name)
		})
		grants = append(grants, grant)
	}
	next.Spec.Grants = slices.DeleteFunc(append(grants, change.Grant), func(grant v1alpha1.Grant) bool { return len(grant.Namespaces) == 0 })
	return next
}

// AddCluster makes a change, and returns the Cluster and whether it is new. It does not try the kubeconfig itself.
func (c *Client) AddCluster(ctx context.Context, change ClusterChange) (cluster *v1alpha1.Cluster, added bool, err error) {
	if err := change.check(); err != nil {
		return nil, false, err
	}
	if change.Wait {
		shard, given := change.Labels[v1alpha1.ShardLabel]
		if !given && !slices.Contains(change.Unlabel, v1alpha1.ShardLabel) {
			shard = c.ShardOfCluster(ctx, change.Name)
		}
		if err := c.CheckShards(ctx, shard); err != nil {
			return nil, false, err
		}
	}
	// What the hub would refuse must not cost the credentials that it has.
	before, cluster, err := c.writeCluster(ctx, ctrlclient.NewDryRunClient(c.hub), change.Name, func(current *v1alpha1.Cluster) (*v1alpha1.Cluster, error) {
		if current == nil && change.Kubeconfig == nil {
			return nil, fmt.Errorf("the Cluster %s %w: name its kubeconfig with --from", change.Name, ErrNotFound)
		}
		return change.applied(current), nil
	})
	if err != nil {
		return nil, false, err
	}
	replaced, _, err := c.storeKubeconfig(ctx, before, cluster.Spec.Kubeconfig, change.Kubeconfig)
	if err != nil {
		return nil, false, err
	}
	_, cluster, err = c.writeCluster(ctx, c.hub, change.Name, func(current *v1alpha1.Cluster) (*v1alpha1.Cluster, error) { return change.applied(current), nil })
	if err != nil {
		return nil, false, err
	}
	// This gives the Secret to a Cluster that is new.
	_, version, err := c.storeKubeconfig(ctx, cluster, cluster.Spec.Kubeconfig, change.Kubeconfig)
	if err != nil || !change.Wait {
		return cluster, before == nil, err
	}
	if cluster, err = c.awaitVerdict(ctx, cluster, version); err != nil {
		return nil, false, err
	}
	switch now := SummarizeCluster(cluster); {
	case now.State == StateReady || change.Kubeconfig == nil:
		return cluster, before == nil, nil
	case before == nil || SummarizeCluster(before).State != StateReady:
		return nil, false, fmt.Errorf("the Cluster %s is stored, but the operator cannot use it: %s", change.Name, forOperator(now))
	default:
		err := fmt.Errorf("the Cluster %s keeps its earlier kubeconfig, as the operator cannot use the new one: %s", change.Name, forOperator(now))
		return nil, false, cmp.Or(c.restoreKubeconfig(ctx, before, replaced), err)
	}
}

// forOperator says whose flags a message is about.
func forOperator(s ClusterSummary) string {
	if strings.Contains(s.Message, "--allow-exec") {
		return s.Message + " (a flag of `davit serve`)"
	}
	return s.Message
}

func (c *Client) writeCluster(ctx context.Context, hub ctrlclient.Writer, name string, change func(*v1alpha1.Cluster) (*v1alpha1.Cluster, error)) (before, after *v1alpha1.Cluster, err error) {
	err = retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		if before, err = c.findCluster(ctx, name); err != nil {
			return err
		}
		if after, err = change(before); err != nil {
			return err
		}
		if before == nil {
			err = hub.Create(ctx, after)
		} else {
			err = hub.Update(ctx, after)
		}
		if err != nil {
			return fmt.Errorf("writing Cluster %s: %w", name, err)
		}
		return nil
	})
	return before, after, err
}

// storeKubeconfig returns what the Secret held, and its resourceVersion. It does nothing without data. owner may be nil.
func (c *Client) storeKubeconfig(ctx context.Context, owner *v1alpha1.Cluster, ref v1alpha1.KubeconfigRef, data []byte) (replaced []byte, version string, err error) {
	if data == nil {
		return nil, "", nil
	}
	if err := c.EnsureNamespace(ctx, ref.Namespace); err != nil {
		return nil, "", err
	}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
		_, err := controllerutil.CreateOrUpdate(ctx, c.hub, secret, func() error {
			replaced = secret.Data[v1alpha1.DefaultKubeconfigKey]
			secret.Data, secret.OwnerReferences = map[string][]byte{v1alpha1.DefaultKubeconfigKey: data}, nil
			if owner != nil {
				secret.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Cluster", Name: owner.Name, UID: owner.UID}}
			}
			return nil
		})
		version = secret.ResourceVersion
		return err
	})
	if err != nil {
		return nil, "", fmt.Errorf("storing the kubeconfig in Secret %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	return replaced, version, nil
}

// restoreKubeconfig goes back to the Secret that a Cluster had, and to what that held if it was overwritten.
func (c *Client) restoreKubeconfig(ctx context.Context, before *v1alpha1.Cluster, replaced []byte) error {
	var used v1alpha1.KubeconfigRef
	_, _, err := c.writeCluster(ctx, c.hub, before.Name, func(current *v1alpha1.Cluster) (*v1alpha1.Cluster, error) {
		next := cmp.Or(current.DeepCopy(), before)
		used, next.Spec.Kubeconfig = next.Spec.Kubeconfig, before.Spec.Kubeconfig
		return next, nil
	})
	if err == nil {
		_, _, err = c.storeKubeconfig(ctx, before, used, replaced)
	}
	if err != nil {
		return fmt.Errorf("the operator cannot use the new kubeconfig, and the earlier one was not put back: %w", err)
	}
	return nil
}

// awaitVerdict waits until a Cluster's status is about this spec and, if one is given, this version of its Secret.
func (c *Client) awaitVerdict(ctx context.Context, asked *v1alpha1.Cluster, kubeconfigVersion string) (*v1alpha1.Cluster, error) {
	var now *v1alpha1.Cluster
	err := wait.PollUntilContextTimeout(ctx, verdictPoll, verdictLimit, true, func(context.Context) (_ bool, err error) {
		if now, err = c.findCluster(ctx, asked.Name); err != nil || now == nil {
			return false, cmp.Or(err, errors.New("the Cluster was deleted meanwhile"))
		}
		return now.Status.ObservedGeneration >= asked.Generation && (kubeconfigVersion == "" || now.Status.KubeconfigVersion == kubeconfigVersion), nil
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return nil, fmt.Errorf("the Cluster %s is stored, but the operator has not tried it in %s: see `davit cluster list`", asked.Name, verdictLimit)
	}
	return now, err
}
