package git

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets git write a megabyte ahead of its reader, instead of waking it for every 64 KiB.
func widen(pipe io.Reader) {
	if file, ok := pipe.(syscall.Conn); ok {
		if conn, err := file.SyscallConn(); err == nil {
			_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
