package operator

import "context"

func (w *wiring) addInputs(context.Context) error { return nil }
