package rotations

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	upgrademgr "github.com/davit-io/davit/api/upgrademgr/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/kube"
)

const pollPeriod = 250 * time.Millisecond

// A Summary is how a rotation stands.
type Summary struct {
	Name      string           `json:"name"`
	Namespace string           `json:"namespace"`
	Group     string           `json:"group"`
	Cluster   string           `json:"cluster,omitempty"`
	Status    upgrademgr.Phase `json:"status"`
	Reason    string           `json:"reason,omitempty"`
	Message   string           `json:"message,omitempty"`
	Total     int              `json:"totalNodes"`
	Processed int              `json:"nodesProcessed"`
	Created   time.Time        `json:"created"`
	// Nodes are those that have been replaced, then the batch, then those that wait, which have no step.
	Nodes   []upgrademgr.Member `json:"nodes"`
	Standby []string            `json:"standby,omitempty"`
}

// Summarize reads nothing but the object.
func Summarize(ru *upgrademgr.RollingUpgrade) Summary {
	status, ready := &ru.Status, ru.Status.Condition(v1alpha1.ConditionReady)
	s := Summary{
		Name: ru.Name, Namespace: ru.Namespace, Group: ru.Spec.AsgName, Cluster: ru.Spec.Cluster, Created: ru.CreationTimestamp.Time,
		Status: cmp.Or(status.CurrentStatus, upgrademgr.PhaseInit), Reason: ready.Reason, Message: ready.Message,
		Total: status.TotalNodes, Processed: status.NodesProcessed, Nodes: []upgrademgr.Member{}, Standby: status.Standby,
	}
	for _, node := range status.Replaced {
		s.Nodes = append(s.Nodes, upgrademgr.Member{StaleNode: node, Step: upgrademgr.StepCompleted})
	}
	s.Nodes = append(s.Nodes, status.Batch...)
	for _, node := range status.Waiting {
		s.Nodes = append(s.Nodes, upgrademgr.Member{StaleNode: node})
	}
	return s
}

// An Observer is told how a rotation goes.
type Observer interface {
	ObserveRotation(Summary)
	Remark(string)
}

// Follow waits until a rotation has ended or rests in a pause, and returns it. Its error may be ErrNoOperator.
func (c *Client) Follow(ctx context.Context, written *upgrademgr.RollingUpgrade, observer Observer) (*upgrademgr.RollingUpgrade, error) {
	key, specRead := ctrlclient.ObjectKeyFromObject(written), false
	var last *upgrademgr.RollingUpgrade
	polling := client.Polling{Cluster: written.Spec.Cluster, Module: "nodes", Pause: client.Every(pollPeriod), Remark: observer.Remark}
	err := c.core.Poll(ctx, polling, func() (done, read bool, err error) {
		ru := &upgrademgr.RollingUpgrade{}
		switch err := c.hub.Get(ctx, key, ru); {
		case apierrors.IsNotFound(err), err == nil && ru.UID != written.UID:
			return false, false, fmt.Errorf("the RollingUpgrade %s was deleted meanwhile", key)
		case kube.IsRefusal(err):
			return false, false, fmt.Errorf("the RollingUpgrade %s cannot be followed: %w", key, err)
		case err == nil:
			summary := Summarize(ru)
			if specRead = ru.Status.ObservedGeneration >= ru.Generation; specRead {
				observer.ObserveRotation(summary)
			}
			if summary.Status.Ended() || specRead && summary.Reason == upgrademgr.ReasonPaused {
				last = ru
			}
		}
		return last != nil, specRead, nil
	})
	return last, err
}

// Failure is why a rotation has failed, with what to do next, or nil.
func Failure(ru *upgrademgr.RollingUpgrade) error {
	s := Summarize(ru)
	if s.Status != upgrademgr.PhaseError {
		return nil
	}
	message := cmp.Or(s.Message, "upgrade-manager ran it, and has the cause in its log")
	return errors.New(fmt.Sprintf("RollingUpgrade %s/%s failed: %s.\n", s.Namespace, s.Name, message) +
		"Once the cause is mended, " + Command("resume", ru) + " goes on with the nodes that are left.")
}
