package backing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/service/access"
)

const (
	servicePoll = 100 * time.Millisecond
	// serviceGrace is how long the operator is given to notice that the cause of a hold or of an old failure is gone.
	serviceGrace = 5 * time.Second
)

// An Observer is told how the work on a service goes.
type Observer interface {
	ObserveService(Summary)
	// ServiceGone is told of an object's end, and whether its resource stays.
	ServiceGone(last Summary, kept bool)
	Remark(string)
}

// pollServices is [client.Client.Poll] for the main operator, which has all services.
func (c *Client) pollServices(ctx context.Context, remark func(string), look func() (done, read bool, err error)) error {
	return c.core.Poll(ctx, client.Polling{Module: "services", Pause: client.Every(servicePoll), Remark: remark}, look)
}

// lastingError is nil for the failure of a read that the next one may not have.
func lastingError(err error) error {
	if kube.IsRefusal(err) || errors.Is(err, errNoServices) {
		return err
	}
	return nil
}

// Follow waits until an object that was just written is settled or, if it was deleted, gone. It returns the last state that it saw.
// The first failure ends it, although the operator tries most of them again.
func (c *Client) Follow(ctx context.Context, written services.Object, observer Observer) (services.Object, error) {
	f := serviceFollower{Client: c, written: written, last: written, observer: observer}
	err := c.pollServices(ctx, observer.Remark, func() (done, read bool, err error) { return f.look(ctx) })
	return f.last, err
}

type serviceFollower struct {
	*Client
	written, last services.Object
	observer      Observer
	// doubt is the message of a hold or a failure that may be out of date, and since is when it was first seen.
	doubt string
	since time.Time
}

func (f *serviceFollower) look(ctx context.Context) (done, read bool, err error) {
	deleting := f.written.GetDeletionTimestamp() != nil
	now, err := f.findService(ctx, serviceKind(f.written), ctrlclient.ObjectKeyFromObject(f.written))
	if err != nil {
		return false, false, lastingError(err)
	}
	switch gone := now == nil || now.GetUID() != f.written.GetUID(); {
	case gone && deleting:
		f.observer.ServiceGone(Summarize(f.last), isKept(f.last))
		return true, true, nil
	case gone, !deleting && now.GetDeletionTimestamp() != nil:
		return false, true, fmt.Errorf("the %s was deleted meanwhile", serviceTitle(f.written))
	}
	f.last = now
	s := Summarize(now)
	if s.State != client.StateReady {
		if err := f.failure(ctx, s); err != nil {
			return false, true, err
		}
	}
	f.observer.ObserveService(s)
	// A failure that has not ended the wait is from before the write.
	return s.State == client.StateReady, s.Reason != "" && s.State != client.StateFailed, nil
}

// failure is nil while the operator is at work. The journal keeps a failure that the conditions show only until the next try.
func (f *serviceFollower) failure(ctx context.Context, s Summary) error {
	old, failed := failedSteps(f.written), failedSteps(f.last)
	for _, retry := range failed {
		if !slices.ContainsFunc(old, func(known services.Retry) bool { return equality.Semantic.DeepEqual(known, retry) }) {
			return serviceFailure(f.last, "has failed", retry.Message, retry.At != nil)
		}
	}
	// A step that has failed before is being tried again, as the write has asked.
	retried := slices.ContainsFunc(failed, func(retry services.Retry) bool { return retry.Message == s.Message }) || journalOf(f.last).Discard
	switch {
	case s.State == client.StateFailed && !retried && (s.Message != Summarize(f.written).Message || f.lasts(s.Message)):
		return serviceFailure(f.last, "has failed", s.Message, true)
	case s.State == client.StateWaiting:
		return f.hold(ctx, s)
	case s.State != client.StateFailed:
		f.doubt = ""
	}
	return nil
}

// hold is nil for one that ends by itself.
func (f *serviceFollower) hold(ctx context.Context, s Summary) error {
	if b, isBinding := f.last.(*services.ServiceBinding); isBinding && b.DeletionTimestamp == nil {
		inst, err := f.instanceOf(ctx, b)
		if err != nil {
			// Only the operator may read it.
			return nil
		}
		if err := bindingObstacle(b, inst, access.Settings{}); err != nil {
			return serviceFailure(b, "is blocked", err.Error(), true)
		}
		if !inst.Status.IsReady() {
			return nil
		}
	}
	// What waits for a deletion that has not begun is refused before it is written.
	if strings.HasPrefix(s.Message, "waiting for") || !f.lasts(s.Message) {
		return nil
	}
	return serviceFailure(f.last, "is blocked", s.Message, true)
}

func (f *serviceFollower) lasts(message string) bool {
	if message != f.doubt {
		f.doubt, f.since = message, time.Now()
	}
	return time.Since(f.since) >= serviceGrace
}

// serviceFailure says what has happened, and what to do next.
func serviceFailure(object services.Object, what, why string, retried bool) error {
	next := "The operator keeps trying. Run the command again once the cause is mended"
	if !retried {
		next = "The operator does not try the same again. Run the command again with what is mended"
	}
	remove := fmt.Sprintf("davit service delete %s/%s -n %s", serviceKindWords[serviceKind(object)], object.GetName(), object.GetNamespace())
	switch {
	case object.GetDeletionTimestamp() != nil:
		what, next = what+" in its deletion", next+", or leave what remains on the server with `"+remove+" --keep`"
	case !journalOf(object).Made:
		next += ", or give up with `" + remove + "`"
	}
	return fmt.Errorf("the %s %s: %s.\n%s", serviceTitle(object), what, strings.TrimSuffix(why, "."), next)
}
