package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
)

// maxSocketPath fits the address of a Unix socket on every system: 108 bytes on Linux, 104 on macOS.
const maxSocketPath = 103

// A socketDir names sockets in a folder whose own path may be too long for a socket's address.
type socketDir struct{ dir *os.File }

func openSocketDir(path string) (socketDir, error) {
	dir, err := os.Open(path)
	return socketDir{dir}, err
}

// path returns an address that is valid in this process until close.
func (d socketDir) path(name string) string {
	if path := filepath.Join(d.dir.Name(), name); len(path) <= maxSocketPath {
		return path
	}
	return fmt.Sprintf("/proc/self/fd/%d/%s", d.dir.Fd(), name)
}

func (d socketDir) close() { _ = d.dir.Close() }
