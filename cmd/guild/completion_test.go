//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"
)

// completionCases are typed in a folder that holds notes.txt and nested/.
var completionCases = []struct{ typed, want string }{
	{"unins\t", "uninstall"},
	{"--vers\t", "--version"},
	{"config rec\t", "config reconcile"},
	{"--json config --path nested rec\t", "--json config --path nested reconcile"},
	{"--path=goal config rec\t", "--path=goal config reconcile"},
	{"--path goal config rec\t", "--path goal config reconcile"},
	{"install --roll\t", "install --rollback"},
	{"install --host cl\t --host ge\t", "install --host claude --host gemini"},
	{"guard --action ext\t no\t", "guard --action external-input notes.txt"},
	{"guard --action=ext\t", "guard --action=external-input"},
	{"guard --kind pa\t", "guard --kind partial"},
	{"policy init --tier sa\t", "policy init --tier sandbox"},
	{"config set verify.comm\t", "config set verify.command"},
	{"completion z\t", "completion zsh"},
	{"local-env --allow no\t", "local-env --allow notes.txt"},
	{"status --path ne\tx", "status --path nested/x"},
	{"exec -- cat no\t", "exec -- cat notes.txt"},

	// Nothing fits these.
	{"status --roll\t", "status --roll"},
	{"goal unins\t", "goal unins"},
	{"status no\t", "status no"},
	{"status --path not\t", "status --path not"},
	{"log -n no\t", "log -n no"},
	{"config set tier verify.comm\t", "config set tier verify.comm"},
	{"goal start config rec\t", "goal start config rec"},
}

// Real shells get real keystrokes. The guild on their PATH only records its
// arguments, so a script that ran guild to complete would add a line.
func TestCompletionInShells(t *testing.T) {
	for _, c := range []struct{ name, shell, flag, file, load string }{
		{"bash", "bash", "--norc", "script", `eval "$(cat ~/script)"`},
		{"zsh sourced", "zsh", "-f", "script", `autoload compinit; compinit -uD; eval "$(cat ~/script)"`},
		{"zsh from fpath", "zsh", "-f", "_guild", `fpath=(~ $fpath); autoload compinit; compinit -uD`},
		{"fish", "fish", "--no-config", "script", `source ~/script`},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if exec.Command(c.shell, "-c", `test -z "$BASH" || type compopt`).Run() != nil {
				t.Skipf("%s is not installed, or is bash 3", c.shell)
			}
			home := completionHome(t, c.shell, c.file)
			keys, want := c.load+"\n", ""
			for _, line := range completionCases {
				keys, want = keys+"guild "+line.typed+"\n", want+line.want+"\n"
			}
			screen := typeInto(t, home, keys+"exit\n", c.shell, c.flag, "-i")
			got, _ := os.ReadFile(filepath.Join(home, "calls"))
			if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(string(got), "\n")); diff != "" {
				t.Errorf("completed lines (-want +got):\n%s\nthe screen ended with %q", diff, screen[max(0, len(screen)-500):])
			}
		})
	}
}

func completionHome(t *testing.T, shell, file string) string {
	home := t.TempDir()
	generate := exec.Command(filepath.Join(binDir, "guild"), "completion", shell)
	generate.Dir, generate.Env = home, []string{"HOME=" + home}
	script, err := generate.Output()
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		file:                 string(script),
		"bin/guild":          "#!/bin/sh\necho \"$*\" >>\"$HOME/calls\"\n",
		"work/notes.txt":     "",
		"work/nested/inside": "",
		// Without it, fish starts to generate completions from every man page.
		".local/share/fish/generated_completions/none": "",
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

// typeInto runs a shell on a terminal until it exits, and returns what it showed.
func typeInto(t *testing.T, home, keys, shell string, args ...string) []byte {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, shell, args...)
	cmd.Dir = filepath.Join(home, "work")
	cmd.Env = []string{"HOME=" + home, "PATH=" + filepath.Join(home, "bin") + ":/usr/bin:/bin", "TERM=dumb", "LANG=C.UTF-8"}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	go func() { _, _ = terminal.WriteString(keys) }()
	screen, _ := io.ReadAll(terminal) // a terminal's end is an error
	if err := cmd.Wait(); err != nil {
		t.Errorf("%s: %v", shell, err)
	}
	return screen
}

func TestListedChoices(t *testing.T) {
	for usage, want := range map[string]string{
		"TIER: read, sandbox or full":               "read sandbox full",
		"TIER: read or sandbox; by default sandbox": "read sandbox",
		"hook this host (NAME: claude, codex)":      "claude codex",
		"only from this TIME on: 90m, 12h or 7d":    "",
		"input: the NAME to give, if any":           "",
		"only this CHECK, such as gate or secret":   "",
		"a note: anything":                          "",
	} {
		if got := strings.Join(listedChoices(usage), " "); got != want {
			t.Errorf("%q offers %q, want %q", usage, got, want)
		}
	}
}
