package sandbox

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// denyNetworkSockets stands in for a network namespace. Landlock's own network
// rules cover only TCP on most kernels, which would leave DNS and QUIC open.
func denyNetworkSockets() error {
	var architecture, socket uint32
	switch runtime.GOARCH {
	case "amd64":
		architecture, socket = unix.AUDIT_ARCH_X86_64, 41
	case "arm64":
		architecture, socket = unix.AUDIT_ARCH_AARCH64, 198
	default:
		return fmt.Errorf("on %s, only a network namespace can turn the network off, and this system grants none", runtime.GOARCH)
	}
	const (
		load, equal, atLeast, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE, unix.BPF_RET
		// Offsets in struct seccomp_data.
		callAt, architectureAt, firstArgumentAt = 0, 4, 16
		x32Calls                                = 0x40000000
	)
	// Jt and Jf count the instructions to skip; the last two are allow and deny.
	filter := []unix.SockFilter{
		{Code: load, K: architectureAt},
		{Code: equal, K: architecture, Jf: 7},
		{Code: load, K: callAt},
		{Code: atLeast, K: x32Calls, Jt: 5},
		{Code: equal, K: unix.SYS_IO_URING_SETUP, Jt: 4}, // a ring can open sockets too
		{Code: equal, K: socket, Jf: 2},
		{Code: load, K: firstArgumentAt},
		{Code: equal, K: unix.AF_UNIX, Jf: 1},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return fmt.Errorf("turning the network off: %w", errno)
	}
	return nil
}
