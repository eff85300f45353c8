package operator

import (
	"context"

	"github.com/davit-io/davit/internal/app/rollout"
)

func (w *wiring) addRollouts(ctx context.Context) error {
	return rollout.Setup(ctx, w.mgr, w.engine, w.sources)
}
