package broker

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/kube"
)

// brokerOf names the broker that may have something of an object's.
func brokerOf(object services.Object) string {
	if j := object.Progress().Journal; j != nil {
		return j.Broker
	}
	return ""
}

// Users names the ServiceInstances and ServiceBindings that may have something on a broker.
func Users(ctx context.Context, hub client.Reader, name string) (users []string, err error) {
	lists := []client.ObjectList{&services.ServiceInstanceList{}, &services.ServiceBindingList{}}
	for i, kind := range []string{services.InstanceKind, services.BindingKind} {
		if err := hub.List(ctx, lists[i]); err != nil && !kube.IsNotServed(err) {
			return nil, fmt.Errorf("looking for the users of ServiceBroker %s: %w", name, err)
		}
		_ = meta.EachListItem(lists[i], func(item runtime.Object) error { // it is a list
			if object := item.(services.Object); brokerOf(object) == name {
				users = append(users, kind+" "+client.ObjectKeyFromObject(object).String())
			}
			return nil
		})
	}
	return users, nil
}
