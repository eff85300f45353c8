package onap

import (
	"context"
	"net/http"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/census"
)

type resourceStatus struct {
	Name string `json:"name"`
	GVK  gvk
	// Status is the whole object.
	Status map[string]any `json:"status"`
}

func statusesOf(objects []*unstructured.Unstructured) []resourceStatus {
	return mapped(objects, func(obj *unstructured.Unstructured) resourceStatus {
		return resourceStatus{obj.GetName(), gvk(obj.GroupVersionKind()), obj.Object}
	})
}

type queryAnswer struct {
	Count     int              `json:"resourceCount"`
	Resources []resourceStatus `json:"resourcesStatus" openapi:"notNull"`
}

func found(objects []*unstructured.Unstructured) queryAnswer {
	return queryAnswer{len(objects), statusesOf(objects)}
}

type statusAnswer struct {
	Request instanceRequest `json:"request"`
	Ready   bool            `json:"ready"`
	queryAnswer
}

// visit reads the path's instance and its request, and connects to its region.
func (c *call) visit(ctx context.Context) (i instance, answer statusAnswer, cluster *kube.Cluster, err error) {
	if i, err = c.instance(ctx); err == nil {
		answer.Request, err = c.requestOf(ctx, i)
	}
	if err == nil {
		cluster, err = c.reach(ctx, i.Place().Cluster)
	}
	return i, answer, cluster, err
}

func (c *call) status(ctx context.Context, _ none) (statusAnswer, error) {
	i, answer, cluster, err := c.visit(ctx)
	if err != nil {
		return answer, err
	}
	extra, err := c.client.Engine().Inputs.ExtraKinds(ctx, i.Instance)
	if err != nil {
		return answer, err
	}
	query := census.Of(i.Instance, ownEntries(i.Instance), extra)
	objects, err := query.Take(ctx, cluster)
	if answer.queryAnswer = found(objects.All()); err == nil && stateOf(i.Instance) == done && len(objects.Named) == len(query.Named) {
		answer.Ready, err = allReady(ctx, cluster, objects.Named)
	}
	return answer, remote("Reading the instance's objects", err)
}

func (c *call) queryInstance(ctx context.Context, _ none) (statusAnswer, error) {
	if err := c.requireQuery("ApiVersion", "Kind"); err != nil {
		return statusAnswer{}, err
	}
	i, answer, cluster, err := c.visit(ctx)
	if err != nil {
		return answer, err
	}
	selector := c.query("Labels")
	if label := i.Spec.TrackingLabel(); !strings.Contains(selector, label.Key) {
		selector = strings.TrimPrefix(selector+","+label.Key+"="+label.Value, ",")
	}
	answer.queryAnswer, err = c.search(ctx, cluster, i.ObjectNamespace(), selector)
	return answer, err
}

func (c *call) queryRegion(ctx context.Context, _ none) (queryAnswer, error) {
	if err := c.requireQuery("CloudRegion", "ApiVersion", "Kind"); err != nil {
		return queryAnswer{}, err
	}
	cluster, err := c.reach(ctx, c.clusterName(c.query("CloudRegion")))
	if err != nil {
		return queryAnswer{}, err
	}
	return c.search(ctx, cluster, c.query("Namespace"), c.query("Labels"))
}

func (c *call) requireQuery(names ...string) error {
	return require(http.StatusBadRequest, mapped(names, func(name string) field { return field{name, c.query(name)} })...)
}

// search lists the kind that the request names. An empty namespace means all.
func (c *call) search(ctx context.Context, cluster *kube.Cluster, namespace, selector string) (queryAnswer, error) {
	const doing = "Querying Resources"
	version, err := schema.ParseGroupVersion(c.query("ApiVersion"))
	if err != nil {
		return queryAnswer{}, remote(doing, err)
	}
	var kind kube.Kind
	err = cluster.WithAPI(ctx, func(api *kube.API) (err error) {
		kind, err = api.Exact(version.WithKind(c.query("Kind")))
		return err
	})
	if err != nil {
		return queryAnswer{}, remote(doing, err)
	}
	options := metav1.ListOptions{LabelSelector: selector}
	if name := c.query("Name"); name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	objects, err := census.List(ctx, cluster, kind.Address(version.Version, namespace, ""), options)
	return found(objects), remote(doing, err)
}
