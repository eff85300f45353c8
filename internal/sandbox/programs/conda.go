package programs

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func findConda() (string, bool) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// fromConda installs the package in env and moves its programs, which need nothing else of it, to bin.
func fromConda(ctx context.Context, conda, env, bin string) error {
	cmd := exec.CommandContext(ctx, conda, "create", "--yes", "--quiet", "--prefix", env,
		"--override-channels", "--channel", "conda-forge", "kubernetes-server="+Version)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(conda), err, bytes.TrimSpace(out))
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(env, "bin", name), filepath.Join(bin, name)); err != nil {
			return err
		}
	}
	return nil
}
