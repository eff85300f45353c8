package subscription

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/app/subscription/callback"
	"github.com/davit-io/davit/internal/content"
	"github.com/davit-io/davit/internal/kube/census"
	"github.com/davit-io/davit/internal/kube/fleet"
)

const (
	defaultInterval, leastInterval = 5 * time.Second, time.Second
	// maxRetryPause bounds the pause between attempts, which doubles with each failure.
	maxRetryPause = 5 * time.Minute
	signingKey    = "key"
)

// pauseLeft is how long it is until the next attempt is due.
func pauseLeft(sub *v1alpha1.Subscription, now time.Time) time.Duration {
	if sub.Status.LastCall == nil {
		return 0
	}
	pause := defaultInterval
	if sub.Spec.MinInterval != nil {
		pause = max(sub.Spec.MinInterval.Duration, leastInterval)
	}
	pause = max(pause, min(time.Second<<min(sub.Status.Failures, 10)/2, maxRetryPause))
	return sub.Status.LastCall.Time.Add(pause).Sub(now)
}

func deliveryOf(sub *v1alpha1.Subscription) string {
	return fmt.Sprintf("%s-%d", sub.UID, sub.Status.Delivered+1)
}

// advance returns when to come back if no watch fires.
func (s *step) advance(ctx context.Context) (time.Duration, error) {
	status := &s.sub.Status
	if !s.mayWatch() {
		return 0, nil
	}
	status.InstanceUID = s.inst.UID
	if status.ObservedGeneration != s.sub.Generation {
		// The new spec may mend what made the calls fail.
		status.Failures = 0
		s.reportWatching()
	}
	if left := pauseLeft(s.sub, time.Now()); left > 0 {
		return left, nil
	}
	known, err := s.load(ctx, &status.Known)
	if err != nil {
		return 0, err
	}
	next, err := s.load(ctx, &status.Pending)
	if err != nil {
		return 0, err
	}
	if next == nil {
		if next, err = s.observe(ctx, known); err != nil || next == nil {
			return 0, err
		}
	}
	if known == nil {
		status.Pending = ""
		status.Known, err = s.keep(next)
		return 0, err
	}
	return s.notify(ctx, *known, *next)
}

// mayWatch reports why not, if not.
func (s *step) mayWatch() bool {
	switch spec := s.sub.Spec; {
	case s.inst == nil:
		s.report(condition.Reconciling, v1alpha1.ReasonWaiting, "waiting for Instance "+spec.Instance+" to be created")
	case spec.ServiceAccountName != "" && spec.ServiceAccountName != s.inst.Spec.ServiceAccountName:
		s.report(condition.Stalled, v1alpha1.ReasonAccessDenied,
			fmt.Sprintf("Instance %s does not run as ServiceAccount %s: give the Subscription the Instance's serviceAccountName", spec.Instance, spec.ServiceAccountName))
	case s.format == nil:
		s.report(condition.Stalled, v1alpha1.ReasonCallFailed, fmt.Sprintf("this operator does not have the format %s", spec.Format))
	case s.inst.DeletionTimestamp != nil:
		s.sub.Status.InstanceUID = s.inst.UID
		s.report(condition.Reconciling, v1alpha1.ReasonWaiting, "Instance "+spec.Instance+" is being deleted, and this goes with it")
	default:
		return true
	}
	return false
}

func (s *step) reportWatching() {
	if err := s.caller.CheckURL(s.sub.Spec.URL); err != nil {
		s.report(condition.Stalled, v1alpha1.ReasonCallFailed, err.Error())
	} else {
		s.report(condition.Ready, v1alpha1.ReasonSucceeded, "watching Instance "+s.inst.Name)
	}
}

// observe reads the present state. While the cluster is away, its objects count as they were known; if they never were, there is no state.
func (s *step) observe(ctx context.Context, known *state) (*state, error) {
	now := &state{Instance: summarize(s.inst)}
	target, err := s.Fleet.Reach(ctx, fleet.AccessOf(s.inst))
	if away, ok := errors.AsType[*fleet.UnavailableError](err); ok {
		s.report(condition.Reconciling, away.Reason, away.Message)
		if known == nil {
			return nil, nil
		}
		now.Objects = known.Objects
		return now, nil
	}
	if err != nil {
		return nil, err
	}
	extra, err := s.Inputs.ExtraKinds(ctx, s.inst)
	if err != nil {
		return nil, err
	}
	query := census.Of(s.inst, s.format.Entries(s.inst), extra)
	if err := s.watch(ctx, target, query); err != nil {
		return nil, err
	}
	found, err := query.Take(ctx, target.Cluster)
	now.Objects = conceal(found.All())
	s.reportWatching()
	return now, err
}

// load reads a state. One that has been lost is forgotten, and so taken anew.
func (s *step) load(ctx context.Context, digest *v1alpha1.ContentDigest) (*state, error) {
	if *digest == "" {
		return nil, nil
	}
	data, err := s.Inputs.Store.Get(ctx, s.sub.Namespace, *digest)
	if errors.Is(err, content.ErrMissing) || errors.Is(err, content.ErrCorrupt) {
		*digest = ""
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	loaded := &state{}
	return loaded, json.Unmarshal(data, loaded)
}

func (s *step) keep(kept *state) (v1alpha1.ContentDigest, error) {
	data, err := json.Marshal(kept)
	if err != nil {
		return "", err
	}
	blob := content.NewBlob(data)
	s.made = append(s.made, blob)
	return blob.Digest, nil
}

// notify makes the call that two states are worth, if any.
func (s *step) notify(ctx context.Context, known, next state) (time.Duration, error) {
	status, changes := &s.sub.Status, compare(known, next)
	if !s.format.Tells(changes) {
		status.Pending = ""
		return 0, nil
	}
	if status.Pending == "" {
		var err error
		if status.Pending, err = s.keep(&next); err != nil {
			return 0, err
		}
		status.LastChange = new(metav1.Now().Rfc3339Copy())
		if err := s.store(ctx); err != nil {
			return 0, err
		}
	}
	if !s.enter(s.sub.Namespace) {
		return leastInterval, nil
	}
	defer s.leave(s.sub.Namespace)
	call, err := s.call(ctx, changes)
	if err != nil {
		return 0, err
	}
	code, refusal := s.caller.Post(ctx, call)
	if err := s.record(ctx, code, refusal); err != nil {
		return 0, err
	}
	return max(pauseLeft(s.sub, time.Now()), minBackoff), nil
}

func (s *step) call(ctx context.Context, changes Changes) (call callback.Call, err error) {
	call = callback.Call{URL: s.sub.Spec.URL, Delivery: deliveryOf(s.sub)}
	if call.Body, err = s.format.Body(s.sub, changes); err != nil || s.sub.Spec.SecretName == "" {
		return call, err
	}
	var secret corev1.Secret
	if err := s.Hub.Get(ctx, client.ObjectKey{Namespace: s.sub.Namespace, Name: s.sub.Spec.SecretName}, &secret); err != nil {
		return call, fmt.Errorf("reading the key that signs the calls: %w", err)
	}
	if call.Key = secret.Data[signingKey]; len(call.Key) == 0 {
		return call, fmt.Errorf("the Secret %s has no key %q to sign the calls with", secret.Name, signingKey)
	}
	return call, nil
}

// record stores the result of an attempt, even if the spec has changed during it: a lost success would be a second call.
func (s *step) record(ctx context.Context, code int, refusal error) error {
	delivery, generation := deliveryOf(s.sub), s.sub.Generation
	attempt := &v1alpha1.Call{Time: metav1.NewMicroTime(time.Now().Truncate(time.Microsecond)), Code: code}
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		now := &v1alpha1.Subscription{}
		if err := s.Hub.Get(ctx, client.ObjectKeyFromObject(s.sub), now); err != nil || deliveryOf(now) != delivery {
			return client.IgnoreNotFound(err)
		}
		s.sub, s.stored = now, now.Status.DeepCopy()
		status := &now.Status
		if status.LastCall = attempt; refusal == nil {
			status.Known, status.Pending, status.Delivered, status.Failures = status.Pending, "", status.Delivered+1, 0
			s.reportWatching()
		} else if now.Generation == generation {
			status.Failures++
			s.report(condition.Reconciling, v1alpha1.ReasonCallFailed, fmt.Sprintf("attempt %d has failed, and is repeated: %s", status.Failures, refusal))
		}
		return s.store(ctx)
	})
}
