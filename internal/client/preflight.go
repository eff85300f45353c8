package client

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/inputs"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/release"
)

// preflight fails for what the hub or the operator would refuse. It remarks on what it could not check.
func (p *Plan) preflight(ctx context.Context) (remarks []string, err error) {
	if p.goal != goalDeployed {
		return nil, nil
	}
	if was, next := p.current, p.draft.Spec; was != nil && sameInputs(was.Spec, next) && was.Spec.Requests == next.Requests && was.Spec.Adopt == next.Adopt {
		return nil, nil
	}
	admitted := make(chan error, 1)
	go func() { admitted <- p.tryWrite(ctx) }()
	inst, staged := p.staged()
	p.receipt, err = p.client.engine.Preflight(ctx, inst, staged...)
	// Whoever may not write this Instance has no use for what else is wrong with it.
	if denial := <-admitted; denial != nil {
		return nil, denial
	}
	if OutOfSight(err) && !hopeless(err) || p.deniedToUser(ctx, err) || len(inst.Spec.DependsOn) > 0 && suppliable(err) {
		return []string{fmt.Sprintf("The check before the change is left to the operator: %s", Brief(err))}, nil
	}
	return nil, refusal(p.key, err)
}

// deniedToUser reports whether a check was made with the user's own rights on the hub, and found them wanting.
func (p *Plan) deniedToUser(ctx context.Context, err error) bool {
	if failure, ok := errors.AsType[*release.Failure](err); !ok || failure.Reason != v1alpha1.ReasonAccessDenied {
		return false
	}
	inst := p.draft.DeepCopy()
	inst.Status.Place = nil
	cluster, _ := p.client.ClusterOf(ctx, inst) // the check has just used it
	return cluster == p.client.cluster
}

// suppliable reports whether a check has missed something that a dependency may yet create: a kind, or a source of values.
func suppliable(err error) bool {
	if failure, ok := errors.AsType[*release.Failure](err); ok {
		return failure.Reason == v1alpha1.ReasonUnknownKind
	}
	missing, ok := errors.AsType[*inputs.MissingError](err)
	return ok && missing.Kind != "Profile"
}

// tryWrite asks the hub whether it would take the Instance, before any content is stored for it.
func (p *Plan) tryWrite(ctx context.Context) error {
	err := p.writeInstance(ctx, ctrlclient.NewDryRunClient(p.client.hub), p.draft.DeepCopy())
	// The write itself deals with a race, and with a namespace that is missing or going.
	if (apierrors.IsForbidden(err) || apierrors.IsInvalid(err)) && !kube.IsNamespaceGone(err) {
		return err
	}
	return nil
}
