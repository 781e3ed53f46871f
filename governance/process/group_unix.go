//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// SIGPIPE is caught so that a closed reader of guild's output cannot end guild before the group.
var forwarded = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT,
	syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH, syscall.SIGTSTP, syscall.SIGCONT, syscall.SIGPIPE,
}

// group is a process group's id.
type group int

func start(cmd *exec.Cmd) (group, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// A mere background group would be stopped as soon as it read from guild's terminal.
	cmd.SysProcAttr.Setsid = true
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// signal reports whether the group still has a member.
func (g group) signal(s syscall.Signal) bool { return syscall.Kill(-int(g), s) == nil }

// forward reports whether the signal asks the command to stop.
func (g group) forward(received os.Signal) bool {
	switch s := received.(syscall.Signal); s {
	case syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT:
		g.signal(s)
		return true
	case syscall.SIGTSTP:
		// The kernel discards SIGTSTP in a group that no shell could resume.
		g.signal(syscall.SIGSTOP)
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	case syscall.SIGPIPE:
	default:
		g.signal(s)
	}
	return false
}

func (g group) terminate() {
	g.signal(syscall.SIGTERM)
	g.signal(syscall.SIGCONT)
}

func (g group) kill() { g.signal(syscall.SIGKILL) }

// end stops what the command left behind.
func (g group) end() {
	g.terminate()
	for deadline := time.Now().Add(grace); g.signal(0); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			g.kill()
			return
		}
	}
}

func exitCode(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
