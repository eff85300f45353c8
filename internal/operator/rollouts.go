package operator

import "context"

func (w *wiring) addRollouts(context.Context) error { return nil }
