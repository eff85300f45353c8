package onap

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/internal/kube/apply"
	"github.com/davit-io/davit/internal/server"
)

const (
	// recordAnnotation holds, as JSON, what ONAP knows of an object and its spec does not say. An object without it is none of this API's.
	recordAnnotation = "onap.davit.io/record"
	// definitionLabel holds a digest of the definition that an object belongs to.
	definitionLabel = "onap.davit.io/definition"
	// maxRecord leaves room within Kubernetes' limit on all annotations.
	maxRecord = 128 << 10
)

func setRecord(obj metav1.Object, record any) error {
	text, err := json.Marshal(record)
	if len(text) > maxRecord {
		return server.Refuse(http.StatusRequestEntityTooLarge, "The names, descriptions and labels are larger than the limit of %d KiB", maxRecord>>10)
	}
	obj.SetAnnotations(apply.With(obj.GetAnnotations(), map[string]string{recordAnnotation: string(text)}))
	return err
}

func recordOf[R any](obj metav1.Object) (record R, found bool) {
	found = json.Unmarshal([]byte(obj.GetAnnotations()[recordAnnotation]), &record) == nil
	return record, found
}

// fetch reads an object and its record. what starts its error, which may be errNoDocument.
func fetch[R any](ctx context.Context, c *call, what, name string, into ctrlclient.Object) (record R, err error) {
	err = c.hub.Get(ctx, ctrlclient.ObjectKey{Namespace: c.Namespace, Name: name}, into)
	record, found := recordOf[R](into)
	if apierrors.IsNotFound(err) || err == nil && !found {
		err = errNoDocument
	}
	if err != nil {
		return record, failf("Get %s: %w", what, err)
	}
	return record, nil
}

// records lists the objects of a list's kind that have a record, and gives those records.
func records[R any](ctx context.Context, c *call, list ctrlclient.ObjectList, options ...ctrlclient.ListOption) ([]R, error) {
	if err := c.hub.List(ctx, list, append(options, ctrlclient.InNamespace(c.Namespace))...); err != nil {
		return nil, err
	}
	var all []R
	err := meta.EachListItem(list, func(item runtime.Object) error {
		if record, found := recordOf[R](item.(metav1.Object)); found {
			all = append(all, record)
		}
		return nil
	})
	return all, err
}

// mapped never gives nil: clients fail on a list that is null.
func mapped[In, Out any](items []In, convert func(In) Out) []Out {
	all := make([]Out, len(items))
	for i, item := range items {
		all[i] = convert(item)
	}
	return all
}

// create stores a new object with its record. what starts the error for one that exists.
func (c *call) create(ctx context.Context, what string, obj ctrlclient.Object, record any) error {
	if err := setRecord(obj, record); err != nil {
		return err
	}
	err := c.hub.Create(ctx, obj)
	if apierrors.IsAlreadyExists(err) {
		return existsError(what)
	}
	return err
}

// An existsError names what exists.
type existsError string

func (e existsError) Error() string { return string(e) + " already exists" }

func (c *call) update(ctx context.Context, obj ctrlclient.Object, record any) error {
	if err := setRecord(obj, record); err != nil {
		return err
	}
	return c.hub.Update(ctx, obj)
}

// remove succeeds if there is no such object.
func (c *call) remove(ctx context.Context, obj ctrlclient.Object, name string) error {
	obj.SetNamespace(c.Namespace)
	obj.SetName(name)
	return ctrlclient.IgnoreNotFound(c.hub.Delete(ctx, obj))
}

// races has room for the operator, which writes an object's status while it is being changed.
var races = wait.Backoff{Steps: 100, Duration: 5 * time.Millisecond, Jitter: 4}

// persist repeats a read and a write until nobody comes between them.
func persist(change func() error) error { return retry.RetryOnConflict(races, change) }
