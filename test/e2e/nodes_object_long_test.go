//go:build long

package e2e

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/sandbox/autoscaling"
	"github.com/davit-io/davit/internal/sandbox/cut"
	"github.com/davit-io/davit/test/e2e/harness/nodetest"
)

func TestNodesFault15MadeAgainWithinOnePass(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 1)
	asked, madeAgain, first := make(chan struct{}, 1), make(chan struct{}), true
	s.Cloud.Intercept(func(call autoscaling.Call) *autoscaling.Fault {
		if call.Action != nodetest.Terminate || !first {
			return nil
		}
		first = false
		asked <- struct{}{}
		select {
		case <-madeAgain:
		case <-t.Context().Done():
		}
		return &autoscaling.Fault{Status: 403, Code: "AccessDenied"}
	})
	s.StartOperator()
	earlier := s.Rotate("same", "")
	s.Eventually("the call that fails", func() bool { return len(asked) > 0 })
	s.Delete("same")
	s.Rotate("same", "")
	close(madeAgain)
	s.Completes("same")
	expectReplaced(t, s, 1)
	expectSame(t, "the warnings of the earlier object's deletion", len(s.Events(earlier, upgrademgr.EventWarning)), 1)
}

func TestNodesEndIsStoredAfterAConflict(t *testing.T) {
	t.Parallel()
	s := nodetest.New(t, 1)
	proxy, refused := s.NewProxy(), false
	proxy.Inject(func(r cut.Request) *metav1.Status {
		if r.Subresource != "status" || refused {
			return nil
		}
		refused = true
		return &metav1.Status{Code: 409, Reason: metav1.StatusReasonConflict}
	})
	s.StartOperatorBehind(proxy)
	s.Rotate("invalid", "strategy: {mode: keen}")
	s.Fails("invalid", upgrademgr.ReasonInvalid)
}
