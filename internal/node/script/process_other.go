//go:build !linux

package script

import "os/exec"

// killChildrenToo does nothing where the operator is only tried out: the shell alone is killed.
func killChildrenToo(*exec.Cmd) {}
