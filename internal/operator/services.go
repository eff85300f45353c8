package operator

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/davit-io/davit/internal/service/access"
	"github.com/davit-io/davit/internal/service/binding"
	"github.com/davit-io/davit/internal/service/broker"
	"github.com/davit-io/davit/internal/service/instance"
	"github.com/davit-io/davit/internal/service/lifecycle"
)

// ServicesModule is what --enable calls the backing services.
const ServicesModule = "services"

// ServiceOptions are the settings of that module.
type ServiceOptions struct {
	access.Settings
	lifecycle.Timing
	// Namespaces, if there are any, hold the only ServiceInstances and ServiceBindings that are served.
	Namespaces []string
}

func (w *wiring) addServices(ctx context.Context) error {
	options := w.options.Services
	if options == nil {
		return nil
	}
	engine, err := lifecycle.NewEngine(ctx, w.mgr, w.engine.Hub, w.sources.Versions(), options.Settings, options.Timing)
	if err != nil {
		return err
	}
	if err := instance.Setup(ctx, w.mgr, engine); err != nil {
		return err
	}
	if err := instance.ReleaseSecrets(w.mgr, engine.Hub, w.options.serviceNamespaces()); err != nil {
		return err
	}
	if err := binding.Setup(ctx, w.mgr, engine); err != nil {
		return err
	}
	return broker.Setup(w.mgr, engine, w.options.Namespace)
}

// serviceNamespaces is nil for all.
func (o Options) serviceNamespaces() map[string]cache.Config {
	served := o.Services.Namespaces
	if len(served) == 0 && o.Namespace != "" {
		served = []string{o.Namespace}
	}
	var namespaces map[string]cache.Config
	for _, name := range served {
		if namespaces == nil {
			namespaces = map[string]cache.Config{}
		}
		namespaces[name] = cache.Config{}
	}
	return namespaces
}
