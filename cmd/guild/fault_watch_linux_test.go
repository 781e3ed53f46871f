package main

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// systemCall is the kernel's struct seccomp_notif.
type systemCall struct {
	id     uint64
	thread uint32
	_      uint32
	number int32
	_      uint32
	_      uint64
	args   [6]uint64
}

// systemAnswer is struct seccomp_notif_resp.
type systemAnswer struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

func (c systemCall) isGuilds() bool {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", c.thread))
	return string(name) == "guild\n"
}

// watch runs a script, and stops it and all its descendants at each of the
// given system calls. decide returns the call's error, or 0 to let it happen.
func (l faultLab) watch(script string, numbers []uint32, decide func(call systemCall, group int) syscall.Errno) (output string, err error) {
	var out bytes.Buffer
	cmd := l.shell(script)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &out, &out, &syscall.SysProcAttr{Setpgid: true}
	var listener int
	started, ended := make(chan error), make(chan error, 1)
	go func() {
		runtime.LockOSThread() // never unlocked, so the filter ends with this thread
		var err error
		if listener, err = filterThisThread(numbers); err == nil {
			err = cmd.Start()
		}
		started <- err
	}()
	l.check(<-started)
	defer unix.Close(listener)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 {
		waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		var call systemCall
		if _, _ = unix.Poll(waiting, 5); waiting[0].Revents&unix.POLLIN == 0 || control(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call)) != 0 {
			continue
		}
		answer := systemAnswer{id: call.id, errno: -int32(decide(call, cmd.Process.Pid))}
		if answer.errno == 0 {
			answer.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
		}
		_ = control(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) // the caller may be dead
	}
	err = <-ended
	return out.String(), err
}

func control(listener int, request uintptr, argument unsafe.Pointer) syscall.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(argument))
	return errno
}

func filterThisThread(numbers []uint32) (listener int, err error) {
	filter := []unix.SockFilter{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}}
	for _, number := range numbers {
		filter = append(filter,
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: number, Jf: 1},
			unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	filter = append(filter, unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW})
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("installing a seccomp filter: %w", errno)
	}
	return int(fd), nil
}
