package operator

import (
	"context"

	"github.com/davit-io/davit/internal/app/stray"
	"github.com/davit-io/davit/internal/app/wake"
	"github.com/davit-io/davit/internal/kube"
	"github.com/davit-io/davit/internal/kube/fleet"
)

func (w *wiring) addClusters(ctx context.Context) error {
	bell := &wake.Bell{}
	w.engine.Fleet = &fleet.Fleet{Hub: fleet.Target{Cluster: w.hub, Watches: kube.NewWatches(ctx, w.hub, bell.Ring)}}
	if err := wake.Index(ctx, w.mgr); err != nil {
		return err
	}
	strays, err := stray.Setup(w.mgr, w.engine, bell, w.options.Namespace)
	if err != nil {
		return err
	}
	w.wakers, w.uninstalled = append(w.wakers, bell.Instances(w.mgr.GetCache())), strays.Uninstalled
	return nil
}
