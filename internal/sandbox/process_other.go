//go:build !linux

package sandbox

import "syscall"

// childAttributes is empty: only Linux can tie a child's life to its parent's.
func childAttributes() *syscall.SysProcAttr { return nil }
