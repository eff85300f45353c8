package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// Down ends the sandbox in dir, or in DefaultDir if that is empty, and removes
// what it created. It succeeds if the sandbox has died or there is none.
func Down(ctx context.Context, dir string) error {
	w, err := detachedWorkspace(dir)
	if err != nil || !w.exists() {
		return err
	}
	turn, err := w.takeTurn(ctx, func() error { return nil })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = turn.Close() }()
	return w.shutDown(ctx)
}

// shutDown ends the sandbox's processes, politely at first, and removes its files.
func (w *workspace) shutDown(ctx context.Context) error {
	err := w.lock(ctx)
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if errors.Is(err, errLocked) && ctx.Err() == nil {
			err = w.signalAndLock(ctx, signal)
		}
	}
	if errors.Is(err, fs.ErrNotExist) && !w.exists() {
		return nil
	}
	if err != nil {
		return err
	}
	defer w.unlock()
	return w.remove()
}

// signalAndLock is called only when the owner's lock was just seen held, so the recorded process is the owner.
func (w *workspace) signalAndLock(ctx context.Context, signal syscall.Signal) (err error) {
	pid, err := readNumber(w.state(ownerPIDFile))
	if err != nil {
		return fmt.Errorf("find the sandbox's process: %w", err)
	}
	if pid == os.Getpid() || pid <= 0 {
		return fmt.Errorf("the sandbox in %s does not run in a process of its own", w.dir)
	}
	if owner, err := os.FindProcess(pid); err == nil {
		_ = owner.Signal(signal)
		_ = owner.Release()
	}
	patience, cancel := context.WithTimeout(ctx, exitTimeout)
	defer cancel()
	_ = await(patience, "", func(context.Context) error {
		if err = w.lock(ctx); errors.Is(err, errLocked) {
			return err
		}
		return nil
	})
	return err
}
