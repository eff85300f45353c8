package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

const (
	// discoveryMaxAge bounds how long a server upgrade, which no watch reports, goes unnoticed.
	discoveryMaxAge  = time.Minute
	discoveryTimeout = 30 * time.Second
)

type discoveryCache struct {
	client *discovery.DiscoveryClient
	flight singleflight.Group

	mu      sync.Mutex
	api     *API
	fetched time.Time
	// epoch counts invalidations, so that a fetch begun before one is neither shared nor kept.
	epoch, apiEpoch int
}

func newDiscoveryCache(config *rest.Config, shared *http.Client) (*discoveryCache, error) {
	bounded := *shared
	bounded.Timeout = discoveryTimeout
	client, err := discovery.NewDiscoveryClientForConfigAndClient(config, &bounded)
	return &discoveryCache{client: client}, err
}

// API returns what the cluster serves, from a cache that is at most a minute old.
func (c *Cluster) API(ctx context.Context) (*API, error) {
	return c.discovery.get(ctx, func(d *discoveryCache) bool {
		return d.apiEpoch == d.epoch && time.Since(d.fetched) < discoveryMaxAge
	})
}

// LastAPI is API for idle callers: it asks the cluster only after a change of its kinds.
func (c *Cluster) LastAPI(ctx context.Context) (*API, error) {
	return c.discovery.get(ctx, func(d *discoveryCache) bool { return d.apiEpoch == d.epoch })
}

// ForgetAPI makes the next call of API ask the cluster.
func (c *Cluster) ForgetAPI() {
	c.discovery.mu.Lock()
	defer c.discovery.mu.Unlock()
	c.discovery.epoch++
}

// WithAPI calls use with the cached API, and again with a fresh one if a kind was missing,
// since no cache may decide that something is absent.
func (c *Cluster) WithAPI(ctx context.Context, use func(*API) error) error {
	api, err := c.API(ctx)
	if err != nil {
		return err
	}
	if err := use(api); !errors.Is(err, ErrUnknownKind) && !errors.Is(err, ErrGroupDown) {
		return err
	}
	c.ForgetAPI()
	if api, err = c.API(ctx); err != nil {
		return err
	}
	return use(api)
}

func (d *discoveryCache) get(ctx context.Context, fresh func(*discoveryCache) bool) (*API, error) {
	d.mu.Lock()
	api, epoch, usable := d.api, d.epoch, d.api != nil && fresh(d)
	d.mu.Unlock()
	if usable {
		return api, nil
	}
	result := d.flight.DoChan(fmt.Sprint(epoch), func() (any, error) {
		api, err := discover(d.client)
		d.mu.Lock()
		defer d.mu.Unlock()
		if err == nil && epoch >= d.apiEpoch {
			d.api, d.apiEpoch, d.fetched = api, epoch, time.Now()
		}
		return api, err
	})
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("asking the cluster what it serves: %w", context.Cause(ctx))
	case r := <-result:
		if r.Err != nil {
			return nil, fmt.Errorf("asking the cluster what it serves: %w", r.Err)
		}
		api, _ = r.Val.(*API)
		return api, nil
	}
}

func discover(client *discovery.DiscoveryClient) (*API, error) {
	api := &API{kinds: map[schema.GroupKind]Kind{}, down: map[string]bool{}}
	var group errgroup.Group
	group.Go(func() error {
		version, err := client.ServerVersion()
		if err == nil {
			api.Version, api.Minor = version.GitVersion, version.Minor
		}
		return err
	})
	group.Go(func() error {
		groups, lists, err := client.ServerGroupsAndResources()
		if failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err); partial {
			for gv := range failed {
				api.down[gv.Group] = true
			}
			err = nil
		}
		api.learn(groups, lists)
		return err
	})
	return api, group.Wait()
}

func (a *API) learn(groups []*metav1.APIGroup, lists []*metav1.APIResourceList) {
	resources := map[string][]metav1.APIResource{}
	for _, list := range lists {
		resources[list.GroupVersion] = list.APIResources
	}
	names := map[string]bool{}
	for _, group := range groups {
		// A group lists its versions in order of preference.
		for _, version := range group.Versions {
			names[version.GroupVersion] = true
			for _, resource := range resources[version.GroupVersion] {
				names[version.GroupVersion+"/"+resource.Kind] = true
				if strings.Contains(resource.Name, "/") {
					continue
				}
				gk := schema.GroupKind{Group: group.Name, Kind: resource.Kind}
				versions := append(a.kinds[gk].Versions, version.Version) //nolint:gocritic // stored on the next line
				a.kinds[gk] = Kind{GroupKind: gk, Plural: resource.Name, Namespaced: resource.Namespaced, Versions: versions}
			}
		}
	}
	a.APIVersions = slices.Sorted(maps.Keys(names))
}
