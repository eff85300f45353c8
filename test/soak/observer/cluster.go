// Package observer sees what happens on clusters, and shares no code with the operator.
//
// It reads each cluster's etcd. So it has every change in order, also of an object that
// lives for a moment while the API server's watches are broken.
package observer

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const registry = "/registry/"

// chatter changes all the time, and is nobody's to tidy up.
var chatter = []string{"events/", "leases/", "masterleases/", "ranges/", "csinodes/"}

// A Change is one write. Before is nil for a creation, and After for a deletion.
type Change struct {
	Cluster       string
	Before, After client.Object
}

// A Cluster has the present state of one. Its objects are shared, and must not be altered.
type Cluster struct {
	name    string
	decoder runtime.Decoder
	see     func(Change)

	mu      sync.Mutex
	objects map[string]client.Object
}

// Watch follows a cluster until ctx ends. It shows each later change to see, before any reader can find it.
// Kinds that the scheme lacks are left out. If it cannot follow any more, it calls broken.
func Watch(ctx context.Context, name string, etcd *clientv3.Client, scheme *runtime.Scheme, see func(Change), broken func(error)) (*Cluster, error) {
	c := &Cluster{name: name, decoder: serializer.NewCodecFactory(scheme).UniversalDeserializer(), see: func(Change) {}, objects: map[string]client.Object{}}
	all, err := etcd.Get(ctx, registry, clientv3.WithPrefix())
	if err != nil {
		return nil, err
	}
	for _, kv := range all.Kvs {
		if err := c.apply(string(kv.Key), kv.Value); err != nil {
			return nil, err
		}
	}
	c.see = see
	go func() {
		err := c.follow(etcd.Watch(ctx, registry, clientv3.WithPrefix(), clientv3.WithRev(all.Header.Revision+1)))
		if ctx.Err() == nil {
			broken(fmt.Errorf("the observer has lost sight of %s: %w", name, err))
		}
	}()
	return c, nil
}

func (c *Cluster) follow(changes clientv3.WatchChan) error {
	for batch := range changes {
		if err := batch.Err(); err != nil {
			return err
		}
		for _, event := range batch.Events {
			if err := c.apply(string(event.Kv.Key), event.Kv.Value); err != nil {
				return err
			}
		}
	}
	return context.Canceled
}

// apply takes an empty value for a deletion.
func (c *Cluster) apply(key string, value []byte) error {
	key = strings.TrimPrefix(key, registry)
	if slices.ContainsFunc(chatter, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
		return nil
	}
	var after client.Object
	if len(value) > 0 {
		decoded, _, err := c.decoder.Decode(value, nil, nil)
		if runtime.IsNotRegisteredError(err) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		after, _ = decoded.(client.Object)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if before := c.objects[key]; before != nil || after != nil {
		c.see(Change{c.name, before, after})
	}
	if c.objects[key] = after; after == nil {
		delete(c.objects, key)
	}
	return nil
}

// List gives the objects of a type for which wanted is true.
func List[T client.Object](c *Cluster, wanted func(T) bool) (found []T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, object := range c.objects {
		if typed, is := object.(T); is && wanted(typed) {
			found = append(found, typed)
		}
	}
	return found
}

// Find gives one object, or nil.
func Find[T client.Object](c *Cluster, namespace, name string) (found T) {
	for _, found = range List(c, func(object T) bool { return object.GetName() == name && object.GetNamespace() == namespace }) {
		break
	}
	return found
}

// Names words the objects for which wanted is true, in order.
func (c *Cluster) Names(wanted func(client.Object) bool) (names []string) {
	for _, object := range List(c, wanted) {
		names = append(names, Name(object))
	}
	slices.Sort(names)
	return names
}

// Name words an object, as in "Job shop/migrate".
func Name(object client.Object) string {
	return reflect.TypeOf(object).Elem().Name() + " " + strings.TrimPrefix(object.GetNamespace()+"/"+object.GetName(), "/")
}
