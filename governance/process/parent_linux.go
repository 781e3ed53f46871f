package process

import "syscall"

// dieWithParent covers SIGKILL, the one signal that cannot be forwarded. It reaches only the command itself.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
