// Package programs finds the Kubernetes server programs that a sandbox runs,
// and fetches them when the machine has none.
package programs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// Version is the Kubernetes release that is fetched.
const Version = "1.34.3"

var names = [...]string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"}

// Servers holds the absolute paths of a control plane's programs.
type Servers struct {
	APIServer, ControllerManager, Scheduler string
}

// Find looks in PATH and then in davit's cache. If neither has all the
// programs, it fills the cache from conda-forge or else from the Kubernetes
// release, and says so on progress.
func Find(ctx context.Context, progress io.Writer) (Servers, error) {
	return finder{goos: runtime.GOOS, releaseURL: "https://dl.k8s.io/release", progress: progress}.find(ctx)
}

type finder struct {
	goos       string
	releaseURL string
	progress   io.Writer
}

func (f finder) find(ctx context.Context) (Servers, error) {
	if servers, ok := lookIn(""); ok {
		return servers, nil
	}
	if f.goos != "linux" {
		return Servers{}, fmt.Errorf("the sandbox needs %s, %s and %s, which Kubernetes releases for Linux only, not for %s: "+
			"run davit in a Linux virtual machine, container or WSL, or use a cluster of your own with `davit serve`",
			names[0], names[1], names[2], f.goos)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Servers{}, fmt.Errorf("find a cache for the Kubernetes programs: %w", err)
	}
	dir := filepath.Join(cache, "davit", "kubernetes-"+Version+"-"+runtime.GOARCH)
	if servers, ok := lookIn(dir); ok {
		return servers, nil
	}
	if err := f.fill(ctx, dir); err != nil {
		return Servers{}, fmt.Errorf("fetch Kubernetes %s: %w; you can also put %s, %s and %s in PATH", Version, err, names[0], names[1], names[2])
	}
	if servers, ok := lookIn(dir); ok {
		return servers, nil
	}
	return Servers{}, fmt.Errorf("the programs in %s cannot be run; set XDG_CACHE_HOME to a folder that allows it", dir)
}

// lookIn finds all the programs in dir or, if that is empty, in PATH.
func lookIn(dir string) (Servers, bool) {
	var paths [len(names)]string
	for i, name := range names {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			return Servers{}, false
		}
		paths[i] = path
	}
	return Servers{APIServer: paths[0], ControllerManager: paths[1], Scheduler: paths[2]}, true
}

// fill makes dir appear whole or not at all, once, however many processes ask.
func (f finder) fill(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	defer func() { _ = lock.Close() }()
	if locked, _ := lock.TryLock(); !locked {
		f.sayf("Waiting for another process to fetch Kubernetes %s", Version)
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	if _, ok := lookIn(dir); ok {
		return nil
	}

	work := dir + ".partial"
	if err := errors.Join(os.RemoveAll(work), os.RemoveAll(dir)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	bin := filepath.Join(work, "bin")
	if err := os.MkdirAll(bin, 0o755); err != nil {
		return err
	}
	if err := f.fetch(ctx, work, bin); err != nil {
		return err
	}
	return os.Rename(bin, dir)
}

func (f finder) fetch(ctx context.Context, work, bin string) error {
	if conda, ok := findConda(); ok {
		f.sayf("Fetching Kubernetes %s from conda-forge with %s; this is done once", Version, filepath.Base(conda))
		err := fromConda(ctx, conda, filepath.Join(work, "env"), bin)
		if err == nil || ctx.Err() != nil {
			return err
		}
		f.sayf("That failed: %v", err)
	}
	return f.fromRelease(ctx, bin)
}

func (f finder) sayf(format string, args ...any) {
	_, _ = fmt.Fprintf(f.progress, format+"\n", args...)
}
