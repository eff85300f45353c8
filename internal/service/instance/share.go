package instance

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/app/condition"
	"github.com/davit-io/davit/internal/service/lifecycle"
	"github.com/davit-io/davit/internal/service/provider"
)

var stepShare = lifecycle.Step{Name: "share"}

func (s *subject) showShared(shared bool, reason, message string) {
	condition.Set(&s.inst.Status.Conditions, 0, services.ConditionShared, shared, reason, message)
}

// share reports in its own condition, and leaves the instance settled.
func (s *subject) share(ctx context.Context) error {
	wanted, shown := s.inst.Spec.Shared != nil && *s.inst.Spec.Shared, s.inst.Status.Condition(services.ConditionShared)
	shared := shown.Status == metav1.ConditionTrue
	if wanted == shared {
		s.shareDone(shown.Type != "")
		return nil
	}
	if last, failed := s.pass.Journal.Retries[stepShare.Name]; failed && shown.Reason == services.ReasonShareNotSupported && last.Generation == s.inst.Generation {
		return nil
	}
	err := s.pass.Try(ctx, stepShare, func() error {
		err := s.pass.Server().Share(ctx, s.pass.Ref(), wanted)
		if errors.Is(err, provider.ErrUnsupported) {
			return lifecycle.Final(err)
		}
		return s.pass.Vanished(err)
	})
	rest, rests := errors.AsType[*lifecycle.Rest](err)
	switch {
	case err == nil:
		s.shareDone(true)
		return nil
	case !rests:
		return err
	case rest.Reason == "":
	case rest.Stalled:
		s.showShared(shared, services.ReasonShareNotSupported, rest.Message)
	case wanted:
		s.showShared(shared, services.ReasonShareFailed, rest.Message)
	default:
		s.showShared(shared, services.ReasonUnShareFailed, rest.Message)
	}
	s.pass.WakeAt(rest.Until)
	return nil
}

// shareDone is for an instance that is shared as its spec says. everAsked is false if it has never been otherwise.
func (s *subject) shareDone(everAsked bool) {
	s.pass.Succeed(stepShare)
	switch wanted := s.inst.Spec.Shared; {
	case wanted == nil:
		meta.RemoveStatusCondition(&s.inst.Status.Conditions, services.ConditionShared)
	case *wanted:
		s.showShared(true, services.ReasonShareSucceeded, "")
	case everAsked:
		s.showShared(false, services.ReasonUnShareSucceeded, "")
	}
}
