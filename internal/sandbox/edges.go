package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// startsAtOnce keeps many clusters from starving each other until all of them time out.
const startsAtOnce = 4

// EdgeName is the name of the n-th cluster beside the hub, counting from 1.
func EdgeName(n int) string { return fmt.Sprint("edge-", n) }

// KubeconfigOf returns the path of a cluster's kubeconfig in the sandbox in dir.
func KubeconfigOf(dir, cluster string) string { return filepath.Join(dir, publishedName(cluster)) }

func publishedName(cluster string) string {
	if cluster == hubName {
		return kubeconfigFile
	}
	return cluster + "." + kubeconfigFile
}

func clusterNames(edges int) []string {
	names := []string{hubName}
	for n := range edges {
		names = append(names, EdgeName(n+1))
	}
	return names
}

// edgeLabels give selectors and overrides something to tell the n-th cluster by.
func edgeLabels(n int) map[string]string {
	return map[string]string{"tier": "edge", "region": []string{"west", "east"}[n%2]}
}

// startClusters starts the named clusters, of which the first is the hub. The end of any of them ends the hub.
func (s *Sandbox) startClusters(ctx context.Context, names []string, spec planeSpec) error {
	if err := os.Mkdir(s.workspace.state(clustersDir), 0o700); err != nil {
		return err
	}
	planes := make([]*controlPlane, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(startsAtOnce)
	for i, name := range names {
		own := spec
		own.name, own.dir = name, s.workspace.clusterDir(name)
		group.Go(func() (err error) {
			ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("gave up after %s", startTimeout))
			defer cancel()
			if planes[i], err = startControlPlane(ctx, own); err != nil {
				return about(name, err)
			}
			return s.workspace.publishKubeconfig(name)
		})
	}
	err := group.Wait()
	s.hub, s.edges = planes[0], planes[1:]
	if err != nil {
		return err
	}
	for _, edge := range s.edges {
		context.AfterFunc(edge.alive, func() { s.hub.fail(about(edge.name, context.Cause(edge.alive))) })
	}
	return nil
}

func about(cluster string, err error) error {
	if cluster == hubName {
		return err
	}
	return fmt.Errorf("%s: %w", cluster, err)
}

// registerEdges makes a Cluster on the hub for each edge. If an operator runs, it waits until each is ready.
func (s *Sandbox) registerEdges(ctx context.Context, operator bool) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	hub, err := client.New(s.RESTConfig(), client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	if err := hub.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.LeaseNamespace}}); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	for i, edge := range s.edges {
		secret := &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.LeaseNamespace, Name: "davit.cluster." + edge.name},
			Data:       map[string][]byte{v1alpha1.DefaultKubeconfigKey: edge.kubeconfig},
		}
		cluster := &v1alpha1.Cluster{
			ObjectMeta: metav1.ObjectMeta{Name: edge.name, Labels: edgeLabels(i + 1)},
			Spec:       v1alpha1.ClusterSpec{Kubeconfig: v1alpha1.KubeconfigRef{Namespace: secret.Namespace, Name: secret.Name}},
		}
		err := errors.Join(hub.Create(ctx, secret), hub.Create(ctx, cluster))
		if err == nil && operator {
			err = await(ctx, "the operator to reach it", func(ctx context.Context) error { return clusterReady(ctx, hub, edge.name) })
		}
		if err != nil {
			return fmt.Errorf("register %s: %w", edge.name, err)
		}
	}
	return nil
}

func clusterReady(ctx context.Context, hub client.Reader, name string) error {
	var cluster v1alpha1.Cluster
	if err := hub.Get(ctx, client.ObjectKey{Name: name}, &cluster); err != nil {
		return err
	}
	switch ready := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionReady); {
	case ready == nil:
		return errors.New("it has not been checked")
	case ready.Status != metav1.ConditionTrue:
		return errors.New(ready.Message)
	}
	return nil
}
