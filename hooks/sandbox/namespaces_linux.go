package sandbox

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"guild/hooks/effect"
)

// arrangeNamespaces adds what Landlock cannot express: read-only places inside
// writable ones, file modes and times, the names in a hidden folder, and a
// loopback interface that leads nowhere else.
func (l *launch) arrangeNamespaces() error {
	// Ubuntu lets anyone make a namespace and then denies its use.
	if unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "") != nil || l.Offline && raiseLoopback() != nil {
		return errNoNamespaces
	}
	writable := outermost(slices.Concat(l.Writable, l.Shared))
	if slices.Contains(l.Writable, l.Pinned) && !slices.Contains(writable, l.Pinned) {
		writable = append(writable, l.Pinned)
	}
	// These copies are taken first, so that they keep the flags that the system gave them.
	copies := make([]int, len(writable))
	for i, path := range writable {
		var err error
		if copies[i], err = copyMounts(path); err != nil {
			return err
		}
	}
	if makeReadOnly(unix.AT_FDCWD, "/") != nil {
		return errNoNamespaces
	}
	for i, path := range writable {
		if err := attach(copies[i], path); err != nil {
			return err
		}
	}
	for _, path := range l.Guarded {
		mounts, err := copyMounts(path)
		if err == nil {
			err = errors.Join(makeReadOnly(mounts, ""), attach(mounts, path))
		}
		if err != nil {
			return err
		}
	}
	// Landlock hides the content as well, except in /etc, where that takes hundreds of rules.
	l.Hidden = slices.DeleteFunc(l.Hidden, func(path string) bool { return cover(path) == nil && effect.Within(path, "/etc") })
	return nil
}

// cover puts an empty folder, or a device that cannot be opened, in a path's place.
func cover(path string) error {
	if effect.IsDir(path) {
		return unix.Mount("guild", path, "tmpfs", unix.MS_RDONLY, "mode=0")
	}
	device, err := copyMounts("/dev/null")
	if err == nil {
		err = unix.MountSetattr(device, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_NODEV})
	}
	if err != nil {
		return err
	}
	return attach(device, path)
}

func copyMounts(path string) (int, error) {
	mounts, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return 0, fmt.Errorf("binding %s: %w", path, err)
	}
	return mounts, nil
}

func makeReadOnly(at int, path string) error {
	return unix.MountSetattr(at, path, unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func attach(mounts int, path string) error {
	if err := unix.MoveMount(mounts, "", unix.AT_FDCWD, path, unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return fmt.Errorf("mounting %s: %w", path, err)
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
