package operator

import "context"

func (w *wiring) addConfigs(context.Context) error { return nil }
