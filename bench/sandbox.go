package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// sandboxUp starts a sandbox in a new folder. down stops it and removes the folder.
func sandboxUp(ctx context.Context, davit string, flags ...string) (dir string, down func() error, err error) {
	if dir, err = os.MkdirTemp("", "davit-bench-"); err != nil {
		return "", nil, err
	}
	down = func() error {
		if _, err := output(context.WithoutCancel(ctx), nil, davit, "sandbox", "down", "--dir", dir); err != nil {
			return err
		}
		return os.RemoveAll(dir)
	}
	if _, err := output(ctx, nil, davit, append([]string{"sandbox", "up", "--dir", dir}, flags...)...); err != nil {
		return "", nil, errors.Join(err, down())
	}
	return dir, down, nil
}

// sandboxEnv lets nothing of the user's take part: no plugin, no cache, and no variable that points at another cluster.
func sandboxEnv(dir string) []string {
	return []string{"HOME=" + dir, "KUBECONFIG=" + filepath.Join(dir, "kubeconfig")}
}
