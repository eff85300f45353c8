package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// A ConfigResult is how a change of a Config ended, if it ended well.
type ConfigResult struct {
	// Config is the Config as it was last seen, or nil if it has been removed.
	Config *v1alpha1.Config
	// Version is the version that the change came into force with, and nil if none was needed.
	Version *v1alpha1.ConfigVersion
}

// FollowConfig waits for the end of a change, and shows the observer what the Instance does meanwhile.
// Its error may be a *FailedError, ErrSuperseded or ErrNoOperator.
func (c *Client) FollowConfig(ctx context.Context, ticket *ConfigTicket, observer Observer) (result *ConfigResult, err error) {
	var helper sync.WaitGroup
	watching, cancel := context.WithCancelCause(ctx)
	if ticket.inst != nil {
		helper.Go(func() {
			if _, err := c.Follow(watching, &Ticket{Instance: ticket.inst, goal: goalWatched}, observer); !ticket.Removes || !errors.Is(err, ErrSuperseded) {
				cancel(err)
			}
		})
	}
	watchErr := Await(watching, c, ticket.Config, func(now *v1alpha1.Config) bool {
		result, err = judgeConfig(ticket, now)
		return result != nil || err != nil
	})
	cancel(nil)
	helper.Wait()
	if watchErr != nil {
		return nil, watchErr
	}
	// The Instance's own watch may be behind.
	if inst, getErr := c.Get(ctx, ConfigKeyOf(ticket.Config).Instance); getErr == nil && ticket.inst != nil {
		observer.Observe(inst)
	}
	return result, err
}

// judgeConfig gives neither a result nor an error while a change is under way. now is nil once the Config is gone.
func judgeConfig(ticket *ConfigTicket, now *v1alpha1.Config) (*ConfigResult, error) {
	key, asked := ConfigKeyOf(ticket.Config), ticket.Config.Generation
	switch {
	case now == nil && ticket.Removes:
		return &ConfigResult{}, nil
	case now == nil || now.DeletionTimestamp != nil && !ticket.Removes:
		return nil, fmt.Errorf("the change of the %s %w: it has been deleted", key, ErrSuperseded)
	case now.Status.ObservedGeneration < asked:
		return nil, nil
	}
	// A later change that has overtaken this one has its values too, unless it is a rollback.
	isNew := func(v v1alpha1.ConfigVersion) bool {
		old := ticket.Config.Version(v.Number)
		return v.Revision != 0 && v.Generation >= asked && (old == nil || old.Generation != v.Generation)
	}
	if i := slices.IndexFunc(now.Status.Versions, isNew); i >= 0 && !ticket.Removes {
		version := &now.Status.Versions[i]
		if overtaken := i > 0 && now.Status.Versions[i-1].Generation >= asked; overtaken && (version.RollbackTo != 0 || ticket.Config.Spec.Rollback != nil) {
			return nil, fmt.Errorf("the change of the %s %w by a later one: see %s", key, ErrSuperseded, key.Command("history"))
		}
		return &ConfigResult{Config: now, Version: version}, nil
	}
	ready := meta.FindStatusCondition(now.Status.Conditions, v1alpha1.ConditionReady)
	switch failure := now.Status.Failure; {
	case ready == nil || meta.IsStatusConditionTrue(now.Status.Conditions, v1alpha1.ConditionReconciling):
		return nil, nil
	case ready.Status == metav1.ConditionTrue:
		return &ConfigResult{Config: now}, nil
	case failure == nil || failure.Generation < asked:
		return nil, fmt.Errorf("the change of the %s is submitted, but cannot take effect: %s", key, ready.Message)
	default:
		failed := &FailedError{Key: key.Instance, Failure: v1alpha1.Failure{Cause: failure.Cause, Refused: failure.Refused}}
		if now.Status.Version != 0 {
			failed.Advice = fmt.Sprintf("Version %d stays in force.", now.Status.Version)
		}
		return nil, key.failure(failed)
	}
}

// failure names the Config in a *FailedError, and passes other errors on.
func (k ConfigKey) failure(err error) error {
	failed, ok := errors.AsType[*FailedError](err)
	switch {
	case !ok:
		return err
	case failed.Refused:
		return fmt.Errorf("the change of the %s was refused: %w", k, err)
	}
	return fmt.Errorf("the change of the %s failed: %w", k, err)
}
