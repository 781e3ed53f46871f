package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"guild/governance/journal"
	"guild/governance/process"
	"guild/governance/secrets"
)

// The exit codes of a command that did not end by itself. The first is timeout(1)'s.
const (
	exitTimedOut      = 124
	exitTooMuchOutput = 125
)

// Streams connects a command to its caller. If Stdout and Stderr are the same writer, their order is kept.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Notice gets guild's own remarks, one line each.
	Notice func(string)
}

// launch is everything that a platform needs to start the command.
type launch struct {
	Places
	Offline bool
	Command []string
	Dir     string
	// Pinned is a writable folder that must keep its name, or guarded paths could be swapped with it.
	Pinned string

	env     []string
	streams Streams
	timeout time.Duration
}

func (l launch) run(ctx context.Context, cmd *exec.Cmd) (process.Result, error) {
	cmd.Dir, cmd.Env = l.Dir, slices.Concat(l.env, cmd.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = l.streams.Stdin, l.streams.Stdout, l.streams.Stderr
	return process.Run(ctx, cmd, l.timeout)
}

// Run runs the command and returns its exit code. With an error it has not run, or its output was lost.
func (p *Plan) Run(ctx context.Context, streams Streams) (int, error) {
	if err := available(); err != nil {
		return 0, err
	}
	env, redactor, err := p.environment(streams.Notice)
	if err != nil {
		return 0, err
	}
	l, temp, err := p.prepare(env)
	if err != nil {
		return 0, err
	}
	defer removeTemp(temp)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	limit := &outputLimit{stop: stop}
	limit.left.Store(p.MaxOutput)
	// The cap comes after redaction, or it could cut a secret short of being recognised.
	stdout := redactor.Writer(limited{limit, streams.Stdout})
	stderr := stdout
	if streams.Stderr != streams.Stdout {
		stderr = redactor.Writer(limited{limit, streams.Stderr})
	}
	l.streams = Streams{Stdin: streams.Stdin, Stdout: stdout, Stderr: stderr, Notice: streams.Notice}
	for _, name := range p.Secrets {
		p.record(journal.Note, "secret-used", name)
	}
	result, err := confine(ctx, l)
	if err = errors.Join(err, stdout.Close()); stderr != stdout {
		err = errors.Join(err, stderr.Close())
	}

	stopped := func(code int, rule, why string) int {
		streams.Notice(why)
		p.record(journal.Deny, rule, why)
		return code
	}
	switch {
	case limit.left.Load() < 0:
		return stopped(exitTooMuchOutput, "output-cap", fmt.Sprintf("stopped the command after %d MiB of output (exec.max_output_mib); have it write to a file", p.MaxOutput>>20)), nil
	case result.TimedOut:
		return stopped(exitTimedOut, "timeout", fmt.Sprintf("stopped the command and all that it started after %s (--timeout, exec.timeout_seconds)", l.timeout)), nil
	case errors.Is(err, syscall.EPIPE): // the reader has had enough, as in `| head`
		return result.ExitCode, nil
	case p.narrowed && result.ExitCode != 0:
		streams.Notice(fmt.Sprintf("the command had no network: network.mode is %s, and the kernel sandbox cannot tell one address from another", p.workspace.Policy.Network.Mode))
	}
	return result.ExitCode, err
}

// environment returns the command's variables and a redactor that knows the secret ones.
func (p *Plan) environment(notice func(string)) (env []string, _ *secrets.Redactor, _ error) {
	known, err := p.workspace.Local.Values()
	if err != nil {
		return nil, nil, fmt.Errorf("the command was not run, because its output could not be redacted: %w", err)
	}
	for _, name := range p.Env {
		env = append(env, name+"="+os.Getenv(name))
		if listed(name, p.workspace.Policy.Exec.Env) {
			known = append(known, secrets.KnownIn(".env", fmt.Appendf(nil, "%s=%q\n", name, os.Getenv(name)))...)
		}
	}
	for _, name := range p.Secrets {
		value, err := fetchSecret(name)
		if err != nil {
			return nil, nil, err
		}
		env, known = append(env, name+"="+value), append(known, secrets.Known{Source: "the keychain", Key: name, Value: value})
	}
	// The home folder is left as it is: programs read this output, and "~" is no path to them.
	redactor, invalid := secrets.NewRedactor(secrets.RedactOptions{Known: known, Patterns: p.workspace.Policy.Secrets.RedactPatterns})
	for _, err := range invalid {
		notice(fmt.Sprintf("skipping one of secrets.redact_patterns: %v", err))
	}
	return env, redactor, nil
}

// prepare makes the folders that the command could not make itself.
func (p *Plan) prepare(env []string) (l launch, temp string, err error) {
	l = launch{
		Places: p.Places, Offline: p.Offline, Command: p.command, Dir: p.dir, Pinned: p.workspace.CommonDir,
		timeout: time.Duration(p.TimeoutSeconds * float64(time.Second)),
	}
	for _, cache := range p.absent {
		if os.MkdirAll(cache, 0o755) != nil {
			l.Writable = slices.DeleteFunc(slices.Clone(l.Writable), func(path string) bool { return path == cache })
		}
	}
	if temp, err = os.MkdirTemp("", "guild"); err == nil {
		temp, err = filepath.EvalSymlinks(temp)
	}
	if err != nil {
		return l, "", fmt.Errorf("could not make a temp folder for the command; set TMPDIR: %w", err)
	}
	l.Writable, l.env = slices.Concat(l.Writable, []string{temp}), slices.Concat(env, []string{"TMPDIR=" + temp, "PWD=" + p.dir})
	return l, temp, nil
}

// removeTemp also removes read-only folders, of which a Go module cache is made.
func removeTemp(temp string) {
	if os.RemoveAll(temp) == nil {
		return
	}
	root, err := os.OpenRoot(temp)
	if err != nil {
		return
	}
	defer root.Close()
	_ = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = root.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(temp)
}

func (p *Plan) record(kind journal.Kind, rule, detail string) {
	w := p.workspace
	w.Journal().Append(journal.Entry{
		Kind: kind, Check: "exec", Rule: rule, Host: w.Actor.Host, Session: w.Actor.Session,
		// Arguments are left out: one may be a keychain secret, which the journal's scrubber does not know.
		Source: "exec", Subject: p.command[0], Detail: detail,
	})
}

// outputLimit is shared by a command's two streams.
type outputLimit struct {
	left atomic.Int64
	stop func()
}

type limited struct {
	*outputLimit
	to io.Writer
}

func (l limited) Write(text []byte) (int, error) {
	kept := int64(len(text))
	if left := l.left.Add(-kept); left < 0 {
		l.stop()
		kept = max(0, kept+left)
	}
	_, err := l.to.Write(text[:kept])
	return len(text), err
}
