package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Exec holds the settings of the kernel sandbox.
type Exec struct {
	Env, Secrets  []string
	WritablePaths []string
	Timeout       time.Duration
	// MaxOutput is in bytes.
	MaxOutput int64
}

var execKeys = []*Key{
	{
		Name: "exec.env", Kind: Permissions, Check: checkVariablePattern,
		Doc:   "Environment variables that `guild exec` passes on, besides the ordinary ones. `APP_*` names a prefix.",
		Apply: func(p *Policy, v Value) { p.Exec.Env = v },
	},
	{
		Name: "exec.secrets", Kind: Permissions, Check: CheckVariable,
		Doc:   "Keychain secrets that an agent may give to a command with `guild exec --secret`.",
		Apply: func(p *Policy, v Value) { p.Exec.Secrets = v },
	},
	{
		Name: "exec.writable_paths", Kind: Permissions, Check: checkMachinePath,
		Doc:   "Further folders, files and sockets that `guild exec` leaves writable. Each is absolute or starts with `~/`.",
		Apply: func(p *Policy, v Value) { p.Exec.WritablePaths = v },
	},
	{
		Name: "exec.timeout_seconds", Kind: Limit, Min: 1, Max: 7 * 24 * 3600, Default: Value{"3600"},
		Doc:   "How long a command may run under `guild exec`.",
		Apply: func(p *Policy, v Value) { p.Exec.Timeout = time.Duration(v.Int()) * time.Second },
	},
	{
		Name: "exec.max_output_mib", Kind: Limit, Min: 1, Max: 1 << 20, Default: Value{"256"},
		Doc:   "How much a command may print under `guild exec` before it is stopped.",
		Apply: func(p *Policy, v Value) { p.Exec.MaxOutput = int64(v.Int()) << 20 },
	},
}

// CheckVariable rejects what is not the name of an environment variable. It
// does not echo the text, which may be a secret given in the name's place.
func CheckVariable(name string) error {
	const digits, letters = "0123456789", "_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if name == "" || strings.Trim(name, digits+letters) != "" || strings.Contains(digits, name[:1]) {
		return errors.New("expected a variable's name, of letters, digits and underscores, without its value")
	}
	return nil
}

func checkVariablePattern(pattern string) error {
	return CheckVariable(strings.TrimSuffix(pattern, "*"))
}

func checkMachinePath(path string) error {
	if !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, "/") && !filepath.IsAbs(path) {
		return fmt.Errorf("%q must be absolute or start with ~/", path)
	}
	return nil
}
