package soak

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	// patience is reached only by a violation, so it allows for several faults in a row on a busy machine.
	patience = 4 * time.Minute
	poll     = 100 * time.Millisecond
)

// A finalError is a state that no wait mends.
type finalError struct{ error }

func finalf(format string, args ...any) error { return finalError{fmt.Errorf(format, args...)} }

// await repeats check until it has nothing to complain of.
func await(ctx context.Context, what string, check func() error) error {
	deadline := time.After(patience)
	for {
		err := check()
		if _, final := errors.AsType[finalError](err); err == nil || final {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-deadline:
			return fmt.Errorf("waited %s for %s: %w", patience, what, err)
		case <-time.After(poll):
		}
	}
}

// inTurn takes steps until one fails.
func inTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// expect complains unless two values print the same.
func expect[T any](what string, got, want T) error {
	if got, want := fmt.Sprint(got), fmt.Sprint(want); got != want {
		return fmt.Errorf("%s: got %s, want %s", what, got, want)
	}
	return nil
}

// pause lets a random time pass, up to a limit. It paces the run, and nothing depends on its length.
func pause(ctx context.Context, dice *rand.Rand, limit time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Duration(dice.Int64N(int64(limit)))):
	}
}
