package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"unsafe"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

func init() {
	storyCommands["kernel"] = kernelCommand
	storyCommands["listen"] = listenCommand
	storyCommands["without"] = withoutCommand
	if len(os.Args) == 4 && os.Args[1] == "dial" {
		if err := dial(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// kernelCommand is `kernel`, in a repository. It puts a program in $WORK/has for each
// thing that the kernel offers, for [exec:] conditions. Without Landlock it asserts the refusal.
func kernelCommand(ts *testscript.TestScript, _ bool, _ []string) {
	abi, _ := ll.LandlockGetABIVersion()
	probe := []string{"-m", "-n", "true"}
	if os.Geteuid() != 0 {
		probe = append([]string{"-r"}, probe...)
	}
	has := ts.Getenv("WORK") + "/has/"
	ts.Check(os.MkdirAll(has, 0o755))
	for feature, present := range map[string]bool{"landlock": abi >= 3, "scopes": abi >= 6, "sockets": abi >= 9, "namespaces": exec.Command("unshare", probe...).Run() == nil} {
		if present {
			ts.Check(os.Symlink(ts.Getenv("GUILD_BIN"), has+feature))
		}
	}
	if abi < 3 {
		exitsCommand(ts, false, []string{"2", "guild", "exec", "--", "touch", "ran"})
		if _, err := os.Stat(ts.MkAbs("ran")); err == nil || !strings.Contains(ts.ReadFile("stderr"), "cannot confine") {
			ts.Fatalf("without Landlock, guild exec must refuse")
		}
	}
}

// listenCommand is `listen VAR NETWORK ADDRESS`. It sets VAR to the address, and
// DIAL to a program that `$DIAL dial NETWORK ADDRESS` connects with.
func listenCommand(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen(args[1], args[2])
	ts.Check(err)
	ts.Defer(func() { _ = listener.Close() })
	self, err := os.Executable()
	ts.Check(err)
	ts.Setenv(args[0], listener.Addr().String())
	ts.Setenv("DIAL", self)
}

// dial connects to an address, or for "self" to a listener of its own.
func dial(network, address string) error {
	if address == "self" {
		listener, err := net.Listen(network, "127.0.0.1:0")
		if err != nil {
			return err
		}
		address = listener.Addr().String()
	}
	_, err := net.Dial(network, address)
	return err
}

// withoutCommand is `without landlock|namespaces CODE PROGRAM ARG...`: exits, on what looks like a kernel that lacks it.
func withoutCommand(ts *testscript.TestScript, _ bool, args []string) {
	missing := map[string]uint32{"landlock": unix.SYS_LANDLOCK_CREATE_RULESET, "namespaces": unix.SYS_MOUNT}[args[0]]
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ, K: missing, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	failure := make(chan any)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine and takes the filter along.
		runtime.LockOSThread()
		defer func() { failure <- recover() }()
		ts.Check(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
			ts.Check(errno)
		}
		exitsCommand(ts, false, args[1:])
	}()
	if failed := <-failure; failed != nil {
		panic(failed) // how a story command fails
	}
}
