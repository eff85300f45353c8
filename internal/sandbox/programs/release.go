package programs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	maxProgramBytes  = 1 << 30
	maxChecksumBytes = 1 << 10
	downloadTimeout  = 30 * time.Minute
)

func (f finder) fromRelease(ctx context.Context, bin string) error {
	base := fmt.Sprintf("%s/v%s/bin/linux/%s/", f.releaseURL, Version, runtime.GOARCH)
	f.sayf("Fetching Kubernetes %s from %s; this is done once", Version, base)
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range names {
		group.Go(func() error { return downloadVerified(ctx, base+name, filepath.Join(bin, name)) })
	}
	return group.Wait()
}

func downloadVerified(ctx context.Context, url, path string) error {
	var published strings.Builder
	if err := download(ctx, url+".sha256", &published, maxChecksumBytes); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	hash := sha256.New()
	if err := errors.Join(download(ctx, url, io.MultiWriter(file, hash), maxProgramBytes), file.Close()); err != nil {
		return err
	}
	want, _, _ := strings.Cut(strings.TrimSpace(published.String()), " ")
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%s has the SHA-256 checksum %s, but %.64q is published", url, got, want)
	}
	return nil
}

func download(ctx context.Context, url string, to io.Writer, limit int64) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("get %s: %s", url, resp.Status)
	}
	if _, err := io.Copy(to, http.MaxBytesReader(nil, resp.Body, limit)); err != nil {
		return fmt.Errorf("get %s: %w", url, err)
	}
	return nil
}
