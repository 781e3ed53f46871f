//go:build unix

package process

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

type writerFunc struct{ write func([]byte) error }

func (w *writerFunc) Write(p []byte) (int, error) { return len(p), w.write(p) }

func shell(ctx context.Context, t *testing.T, script string, out io.Writer, timeout time.Duration) Result {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Stdout, cmd.Stderr = out, out
	result, err := Run(ctx, cmd, timeout)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestExitCodeAndOrderOfOutput(t *testing.T) {
	t.Parallel()
	for script, code := range map[string]int{"exit 0": 0, "exit 7": 7, "kill -9 $$": 137} {
		var out bytes.Buffer
		result := shell(t.Context(), t, "cat; echo a; echo b >&2; echo c; "+script, &out, time.Minute)
		if result.ExitCode != code || result.TimedOut || result.Interrupted || out.String() != "a\nb\nc\n" {
			t.Errorf("%s: %+v, output %q", script, result, &out)
		}
	}
}

func TestNothingInTheGroupSurvives(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		script  string
		timeout time.Duration
	}{
		"timeout":          {"sleep 600 & wait", 200 * time.Millisecond},
		"SIGTERM ignored":  {"trap '' TERM; sleep 600 & wait", 200 * time.Millisecond},
		"exit 0 on signal": {"trap 'exit 0' TERM; sleep 600 & wait", 200 * time.Millisecond},
		"left behind":      {"sleep 600 &", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Every member inherits the pipe, so it ends only when all are dead.
			alive, inherited, _ := os.Pipe()
			cmd := exec.Command("sh", "-c", test.script)
			cmd.Stdout, cmd.ExtraFiles = io.Discard, []*os.File{inherited}
			result, err := Run(t.Context(), cmd, test.timeout)
			if err != nil || result.TimedOut != (test.timeout > 0) {
				t.Errorf("%+v, %v", result, err)
			}
			_ = inherited.Close()
			_ = alive.SetReadDeadline(time.Now().Add(20 * time.Second))
			if _, err := io.ReadAll(alive); err != nil {
				t.Errorf("a process survived: %v", err)
			}
		})
	}
}

func TestDaemonCannotHoldRunUp(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("no setsid")
	}
	var out bytes.Buffer
	shell(t.Context(), t, `setsid sh -c 'echo $$; exec sleep 600' & sleep 0.2`, &out, 0)
	pid, err := strconv.Atoi(strings.TrimSpace(out.String()))
	if err != nil || syscall.Kill(pid, syscall.SIGKILL) != nil {
		t.Errorf("the daemon %q should have been running still", &out)
	}
}

func TestSlowReaderLosesNothing(t *testing.T) {
	t.Parallel()
	total := 0
	slow := &writerFunc{func(p []byte) error {
		if total == 0 {
			time.Sleep(4 * patience)
		}
		total += len(p)
		return nil
	}}
	shell(t.Context(), t, "printf x; sleep 0.1; head -c 9999 /dev/zero", slow, 0)
	if total != 10000 {
		t.Errorf("got %d bytes", total)
	}
}

func TestSignalIsForwarded(t *testing.T) {
	ready := &writerFunc{func([]byte) error { return syscall.Kill(os.Getpid(), syscall.SIGTERM) }}
	result := shell(t.Context(), t, "exec 2>&-; trap 'exit 42' TERM; echo ready; while :; do sleep 0.1; done", ready, time.Minute)
	if result.ExitCode != 42 || !result.Interrupted {
		t.Errorf("%+v", result)
	}
}

func TestCancellation(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	result := shell(ctx, t, "echo ready; exec sleep 600", &writerFunc{func([]byte) error { cancel(); return nil }}, 0)
	if result.ExitCode != 143 || !result.Interrupted || result.TimedOut {
		t.Errorf("%+v", result)
	}
}

func TestErrors(t *testing.T) {
	t.Parallel()
	missing := exec.Command("no-such-program-anywhere")
	missing.Stdout = io.Discard
	if _, err := Run(t.Context(), missing, 0); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("missing program: %v", err)
	}
	endless := exec.Command("yes")
	endless.Stdout = &writerFunc{func([]byte) error { return io.ErrShortWrite }}
	if result, err := Run(t.Context(), endless, time.Minute); !errors.Is(err, io.ErrShortWrite) || result.TimedOut {
		t.Errorf("failed writer: %+v, %v", result, err)
	}
}
