package yorc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/topologies"
)

// patience is how long a caller waits for the operator. It outlasts a failover.
const patience = 45 * time.Second

// start submits a request for a task, and answers with where that is.
func (c *call) start(ctx context.Context, code int, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (reply, error) {
	id, err := c.ask(ctx, t, request)
	if id != "" && request.Action == v1alpha1.AskPurge && errors.Is(err, client.ErrNotFound) {
		err = nil
	}
	return started(code, t, id), err
}

func started(code int, t *v1alpha1.Topology, task string) reply {
	return reply{code: code, location: string(hrefOf(t.ID()).to("tasks", task))}
}

// ask returns once the operator has accepted a request.
func (c *call) ask(ctx context.Context, t *v1alpha1.Topology, request v1alpha1.TopologyRequest) (id string, err error) {
	id, written, err := topologies.On(c.client).Ask(ctx, t, request)
	if err != nil {
		return id, err
	}
	return id, c.awaitAnswer(ctx, written, id)
}

func (c *call) awaitAnswer(ctx context.Context, written *v1alpha1.Topology, id string) error {
	return c.patiently(ctx, written, func(ctx context.Context) error {
		_, err := topologies.On(c.client).AwaitAnswer(ctx, written, id)
		return err
	})
}

// patiently bounds a wait for the operator, and says why it was in vain.
func (c *call) patiently(ctx context.Context, t *v1alpha1.Topology, wait func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := wait(bounded); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	why := cmp.Or(c.client.CheckOperatorOn(ctx, t.Spec.Cluster), errors.New("see the log of the operator that leads, which needs --enable tosca"))
	return fmt.Errorf("the request for the deployment %s stays stored, but has not been carried out within %s: %w", t.ID(), patience, why)
}
