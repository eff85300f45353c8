package operator

import (
	"context"

	"github.com/davit-io/davit/internal/app/bundle"
	"github.com/davit-io/davit/internal/app/config"
)

func (w *wiring) addConfigs(ctx context.Context) error {
	if err := bundle.SetupTemplates(w.mgr, w.engine.Inputs.Store); err != nil {
		return err
	}
	w.wakers = append(w.wakers, config.Waker(w.mgr))
	return config.Setup(ctx, w.mgr, w.hub, w.engine.Inputs)
}
