// Package drain empties cordoned nodes through the Eviction API, as
// `kubectl drain --force --ignore-daemonsets --delete-emptydir-data` does.
//
// Nothing here waits: a step evicts what it can and says what is left, and watches tell when to take the next.
// What a Drainer remembers only spares requests, so a successor needs none of it.
package drain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	coreinformers "k8s.io/client-go/informers/core/v1"
	policyinformers "k8s.io/client-go/informers/policy/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/kube"
)

// RetryPeriod is how long a refused eviction rests, unless its budget makes room sooner. Take a step at least so often.
const RetryPeriod = 5 * time.Second

// A Drainer drains nodes of one cluster. It is safe for concurrent use.
type Drainer struct {
	// Stop ends its watches.
	Stop func()

	client  kubernetes.Interface
	life    context.Context
	changed func()
	budgets cache.SharedIndexInformer

	// listing lets one answer of the server serve a whole batch.
	listing  sync.Mutex
	listed   budgets
	listedAt time.Time

	mu   sync.Mutex
	pods map[string]cache.SharedIndexInformer
	// namespaces are those of the pods that have been seen.
	namespaces sets.Set[string]
	// tried has the last eviction of each pod.
	tried map[types.UID]attempt
	// room has when each budget was last seen to make room, by its UID.
	room map[types.UID]time.Time
}

type attempt struct {
	at time.Time
	// err is nil if it was granted.
	err error
}

// Start watches the budgets until Stop is called or ctx ends. changed hears when a step may get further.
func Start(ctx context.Context, client kubernetes.Interface, changed func()) *Drainer {
	d := &Drainer{
		client: client, changed: changed, budgets: policyinformers.NewPodDisruptionBudgetInformer(client, "", 0, nil),
		pods: map[string]cache.SharedIndexInformer{}, namespaces: sets.New[string](), tried: map[types.UID]attempt{}, room: map[types.UID]time.Time{},
	}
	d.life, d.Stop = context.WithCancel(ctx)
	d.run(d.budgets)
	return d
}

func (d *Drainer) run(informer cache.SharedIndexInformer) {
	hear := func(object any) {
		if budget, ok := object.(*policyv1.PodDisruptionBudget); !ok || d.noteBudget(budget) {
			d.changed()
		}
	}
	// It fails only for an informer that has stopped.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: hear, DeleteFunc: hear, UpdateFunc: func(_, after any) { hear(after) }})
	go informer.RunWithContext(d.life)
}

// noteBudget reports whether a budget may concern a pod on the nodes.
func (d *Drainer) noteBudget(budget *policyv1.PodDisruptionBudget) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if budget.Status.DisruptionsAllowed > 0 {
		d.room[budget.UID] = time.Now()
	}
	return d.namespaces.Has(budget.Namespace)
}

// A Node is one that has been cordoned.
type Node struct {
	Name     string
	Ready    bool
	Cordoned time.Time
}

// Step evicts what may be evicted now, and lists the pods that are left, those that are held first. With none, the drain is over.
// An error may come with that list: see [IsHopeless].
func (d *Drainer) Step(ctx context.Context, node Node) ([]v1alpha1.BlockedPod, error) {
	all, err := d.allBudgets(ctx)
	if err != nil {
		return nil, err
	}
	pods := d.due(node, d.watched(node.Name), all)
	if len(pods) == 0 {
		listed, err := listPods(ctx, d.client, node.Name)
		if err != nil {
			return nil, err
		}
		pods = d.due(node, listed, all)
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return strings.Compare(nameOf(a), nameOf(b)) })
	own, refusals := make([][]*policyv1.PodDisruptionBudget, len(pods)), make([]error, len(pods))
	_ = kube.Each(pods, func(i int, pod *corev1.Pod) error { // each reports through its refusal
		own[i] = all.of(pod)
		refusals[i] = d.evict(ctx, pod, own[i])
		return nil
	})
	var held, leaving []v1alpha1.BlockedPod
	for i, pod := range pods {
		switch {
		case refusals[i] == nil:
			leaving = append(leaving, blocked(pod, nil, lingering(pod)))
		case apierrors.IsTooManyRequests(refusals[i]) || len(own[i]) > 1:
			held = append(held, blocked(pod, own[i], reason(refusals[i])))
		default:
			held = append(held, blocked(pod, nil, reason(refusals[i])))
		}
	}
	// Until then, the other pods get their time.
	if len(pods) > 0 && !slices.ContainsFunc(refusals, func(err error) bool { return !IsHopeless(err) }) {
		return held, fmt.Errorf("evicting pod %s: %w", nameOf(pods[0]), refusals[0])
	}
	return append(held, leaving...), nil
}

// allBudgets asks the server until the watch has them. Without the right to, evictions keep to the budgets all the same.
func (d *Drainer) allBudgets(ctx context.Context) (budgets, error) {
	if d.budgets.HasSynced() {
		return index(items[*policyv1.PodDisruptionBudget](d.budgets)), nil
	}
	d.listing.Lock()
	defer d.listing.Unlock()
	if time.Since(d.listedAt) > RetryPeriod {
		listed, err := listBudgets(ctx, d.client)
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		d.listed, d.listedAt = listed, time.Now()
	}
	return d.listed, nil
}

// due picks the pods that the drain waits for. One that has come back goes down with its node, if its budget can spare it.
func (d *Drainer) due(node Node, pods []*corev1.Pod, all budgets) []*corev1.Pod {
	d.mu.Lock()
	defer d.mu.Unlock()
	doomed := sync.OnceValue(func() []*corev1.Pod {
		doomed := slices.Clone(pods)
		for name, informer := range d.pods {
			if name != node.Name {
				doomed = append(doomed, items[*corev1.Pod](informer)...)
			}
		}
		return doomed
	})
	now := time.Now()
	return slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool {
		d.namespaces.Insert(pod.Namespace)
		return stays(pod) || abandoned(pod, node.Ready, now) || cameBack(pod, node.Cordoned) && all.spares(pod, doomed())
	})
}

// IsHopeless reports whether a step's error will last. A webhook's or a policy's denial may not: operators use those as budgets.
func IsHopeless(err error) bool { return kube.IsRefusal(err) && !kube.IsDenial(err) }

// watched gives a node's pods as its watch has them. The first call starts that.
func (d *Drainer) watched(node string) []*corev1.Pod {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.pods[node] == nil {
		d.pods[node] = coreinformers.NewFilteredPodInformer(d.client, "", 0, nil, func(o *metav1.ListOptions) { o.FieldSelector = onNode(node) })
		d.run(d.pods[node])
	}
	return items[*corev1.Pod](d.pods[node])
}

func items[T any](informer cache.SharedIndexInformer) (all []T) {
	for _, item := range informer.GetStore().List() {
		all = append(all, item.(T))
	}
	return all
}

// evict returns nil if the pod is on its way, and else the latest refusal.
func (d *Drainer) evict(ctx context.Context, pod *corev1.Pod, budgets []*policyv1.PodDisruptionBudget) error {
	if pod.DeletionTimestamp != nil {
		return nil
	}
	d.mu.Lock()
	last := d.tried[pod.UID]
	madeRoom := slices.ContainsFunc(budgets, func(b *policyv1.PodDisruptionBudget) bool { return d.room[b.UID].After(last.at) })
	d.mu.Unlock()
	if time.Since(last.at) < RetryPeriod && (last.err == nil || !madeRoom) {
		return last.err
	}
	now := attempt{at: time.Now()}
	// The client would wait out the Retry-After of a budget's refusal. The UID spares a successor of the same name.
	now.err = d.client.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("eviction").MaxRetries(0).
		Body(&policyv1.Eviction{
			ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
			DeleteOptions: &metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pod.UID}},
		}).Do(ctx).Error()
	// A pod whose namespace is being deleted goes with it.
	if apierrors.IsNotFound(now.err) || kube.IsNamespaceGone(now.err) {
		now.err = nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tried[pod.UID] = now
	return now.err
}

// reason prefers a refusal's cause, which names the budget and its numbers.
func reason(refusal error) string {
	var cause string
	if status, ok := errors.AsType[*apierrors.StatusError](refusal); ok && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0 {
		cause = status.ErrStatus.Details.Causes[0].Message
	}
	return cmp.Or(cause, refusal.Error())
}

func lingering(pod *corev1.Pod) string {
	if len(pod.Finalizers) > 0 {
		return "it is evicted, and has the finalizer " + pod.Finalizers[0]
	}
	return "it is evicted, and has not ended yet"
}
