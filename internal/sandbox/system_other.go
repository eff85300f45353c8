//go:build !unix

package sandbox

import (
	"errors"
	"os"
	"syscall"
)

func tryLock(*os.File) error {
	return errors.New("the sandbox does not run on this system; use Linux, for instance through WSL")
}

func detachedAttributes() *syscall.SysProcAttr { return nil }
