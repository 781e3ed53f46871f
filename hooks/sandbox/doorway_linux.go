package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"golang.org/x/sys/unix"

	"guild/governance/finding"
)

// doorwayName is the program name under which guild confines itself and then becomes the command.
const doorwayName = "guild-sandbox-doorway"

// reportFD carries the reason why the doorway failed. It closes when the command starts.
const reportFD = 3

// order is the doorway's first argument. The command follows it.
type order struct {
	launch
	Namespaces bool
}

// Initialisation runs on the main thread alone, which is the one to confine before exec.
func init() {
	if len(os.Args) < 2 || os.Args[0] != doorwayName {
		return
	}
	unix.CloseOnExec(reportFD)
	if err := confineSelf(os.Args[1]); err != nil {
		_, _ = unix.Write(reportFD, []byte(err.Error()))
		os.Exit(ExitCannotRun)
	}
	os.Exit(become(os.Args[2:]))
}

func confineSelf(encoded string) error {
	var o order
	if err := json.Unmarshal([]byte(encoded), &o); err != nil {
		return err
	}
	if o.Namespaces {
		if err := o.arrangeNamespaces(); err != nil {
			return err
		}
	}
	// The old working directory is on the mounts that are now covered.
	if err := os.Chdir(o.Dir); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("giving up privileges: %w", err)
	}
	if err := o.restrictPaths(); err != nil {
		return err
	}
	if o.Offline && !o.Namespaces {
		if err := denyNetworkSockets(); err != nil {
			return err
		}
	}
	// Whatever guild's own caller left open would be a way round the rules.
	_ = unix.CloseRange(reportFD, ^uint(0)>>1, unix.CLOSE_RANGE_CLOEXEC)
	return dropCapabilities()
}

// dropCapabilities leaves root only its rights over ordinary files, so that it
// cannot undo the mounts. With no_new_privs, exec gives none back.
func dropCapabilities() error {
	const overFiles = 1<<unix.CAP_CHOWN | 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_SETGID | 1<<unix.CAP_SETUID
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return fmt.Errorf("reading capabilities: %w", err)
	}
	var kept uint32
	if os.Geteuid() == 0 {
		kept = sets[0].Permitted & overFiles
	}
	sets = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	if err := unix.Capset(&header, &sets[0]); err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return nil
}

// become returns only if the command cannot start, or if there is none because the doorway was only tried.
func become(command []string) int {
	if len(command) == 0 {
		return 0
	}
	path, err := exec.LookPath(command[0])
	if err == nil || errors.Is(err, exec.ErrDot) {
		err = unix.Exec(path, command, os.Environ())
	}
	if errors.Is(err, unix.ENOEXEC) { // a script with no #! line, which shells give to sh
		err = unix.Exec("/bin/sh", append([]string{"sh", path}, command[1:]...), os.Environ())
	}
	if lookup := new(exec.Error); errors.As(err, &lookup) {
		err = lookup.Err
	}
	fmt.Fprintln(os.Stderr, finding.Printable(fmt.Sprintf("guild: cannot run %s: %v", command[0], err)))
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return ExitNotFound
	}
	return ExitCannotRun
}
