package onap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/release"
)

// patience is how long a caller is kept waiting while the operator gets nowhere. It outlasts a failover, and not the SDK's minute.
const patience = 45 * time.Second

var errGone = failf("Get Instance: it has been deleted meanwhile: %w", errNoDocument)

// A verdict says whether a caller can be answered, and with what error. It gets only states that are about the present spec.
type verdict func(*v1alpha1.Instance) (answer bool, err error)

// await follows an instance, which it keeps current, until there is a verdict. Its error may be errGone.
func (c *call) await(ctx context.Context, i *instance, judge verdict) (err error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var held atomic.Pointer[string]
	timer := time.AfterFunc(forEver, func() {
		giveUp(failf("Instance %s has got nowhere for %s, and the operator goes on: %s", i.id(), patience, *cmp.Or(held.Load(), new(""))))
	})
	defer timer.Stop()
	last := i.Instance
	watchErr := client.Await(ctx, c.client, last, func(now *v1alpha1.Instance) (answer bool) {
		if now == nil {
			err = errGone
			return true
		}
		if last = now; now.Status.ObservedGeneration >= now.Generation {
			if answer, err = judge(now); answer {
				return true
			}
		}
		switch why := holdOf(now); {
		case why == "":
			held.Store(nil)
			timer.Stop()
		case held.Swap(&why) == nil:
			timer.Reset(patience)
		}
		return false
	})
	timer.Stop()
	*i.Instance = *last
	i.record, _ = recordOf[instanceRecord](last)
	return cmp.Or(watchErr, err)
}

// holdOf says what keeps the operator from working on an Instance, if anything.
func holdOf(inst *v1alpha1.Instance) string {
	if inst.Status.ObservedGeneration < inst.Generation {
		return "no operator has taken up the change"
	}
	if hold := client.HoldOf(inst); hold != nil {
		return hold.Message
	}
	if stalled := meta.FindStatusCondition(inst.Status.Conditions, v1alpha1.ConditionStalled); stalled != nil && stalled.Status == metav1.ConditionTrue {
		return stalled.Message
	}
	return ""
}

// flagAdvice is of no use to a caller of this API.
var flagAdvice = regexp.MustCompile(`; to [a-z ]+, use --[a-z-]+ \(spec\.\w+\)`)

// explain words a failure, with what the pods at fault said last.
func explain(doing string, cause v1alpha1.Cause) error {
	if cause.Reason == v1alpha1.ReasonRenderFailed || cause.Reason == v1alpha1.ReasonSourceFailed {
		return renderFailure(errors.New(cause.Message))
	}
	text := flagAdvice.ReplaceAllString(cause.Message, "")
	for _, object := range cause.Objects {
		if details := slices.DeleteFunc(append([]string{object.Reason}, object.Logs...), func(line string) bool { return line == "" }); len(details) > 0 {
			text += fmt.Sprintf(" (%s: %s)", object.ObjectRef, strings.Join(details, "; "))
		}
	}
	return failf("%s: %s", doing, text)
}

// idleInstance reads the path's instance once the operator has nothing left to do for it, so that a change supersedes nothing.
func (c *call) idleInstance(ctx context.Context) (instance, error) {
	i, err := c.instance(ctx)
	if err != nil {
		return i, err
	}
	return i, c.await(ctx, &i, func(inst *v1alpha1.Instance) (bool, error) {
		failure := inst.Status.Failure
		switch {
		case inst.DeletionTimestamp != nil || release.Discarded(inst):
			return true, failf("Instance %s is being deleted", i.id())
		case inst.Spec.Suspend:
			return true, failf("Instance %s is suspended: run %s", i.id(), client.Command("resume", inst))
		case client.ClusterAtFault(inst):
			// A region that is back is noticed by the operator a moment later. One that is not is the caller's to find.
			_, err := c.reach(ctx, inst.Place().Cluster)
			return err != nil, err
		}
		underWay := moving(inst) && client.FailureOf(inst) == nil
		return inst.Status.Operation == nil && !underWay && (failure == nil || failure.RecoverTo == 0), nil
	})
}
