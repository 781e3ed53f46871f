//go:build unix && !linux

package process

import "syscall"

// dieWithParent has no equivalent here: the command outlives a guild that gets SIGKILL.
func dieWithParent(*syscall.SysProcAttr) {}
