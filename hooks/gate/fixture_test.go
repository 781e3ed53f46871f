package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"guild/hooks/call"
	"guild/hooks/gate"
	"guild/registry/workspace"
)

// fixture is a project in a scratch home, with an edit, an untracked file, a
// stash, build output and two registered local files. The commands that tests
// judge in it are data and are never run.
type fixture struct {
	testing.TB
	home, root string
}

func newFixture(t testing.TB) fixture {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{TB: t, home: filepath.Join(base, "home"), root: filepath.Join(base, "home", "work", "project")}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); name != "PATH" && name != "" {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", f.home)
	t.Setenv("TMPDIR", filepath.Join(base, "tmp"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	f.write("../../../tmp/.keep", "")
	f.write("../../.gitconfig", "[user]\n\tname = Dev\n\temail = dev@example.com\n")
	for name := range strings.FieldsSeq(".ssh/id_ed25519 .ssh/id_rsa .ssh/authorized_keys .aws/credentials .gnupg/pubring.kbx .kube/config .netrc .git-credentials") {
		f.write("../../"+name, "placeholder\n")
	}
	for name := range strings.FieldsSeq("src/main.go README.md Makefile package.json") {
		f.write(name, "committed\n")
	}
	f.write(".gitignore", "node_modules/\ndist/\nbuild/\n.env\nconfig/local/\n")
	f.write(".guild/config.yaml", "version: 1\n")
	f.write(".guild/local-env.yaml", "version: 1\npaths:\n  - /.env\n  - config/local/app.conf\n")
	f.git("init", "--quiet", "--initial-branch=main")
	f.git("add", "--all")
	f.git("commit", "--quiet", "--message=Start")
	f.write("README.md", "stashed\n")
	f.git("stash", "--quiet")
	for name := range strings.FieldsSeq("src/main.go notes.txt node_modules/left-pad/index.js dist/app.js build/out.o .env config/local/app.conf .git/hooks/pre-commit .git/hooks/pre-push") {
		f.write(name, "uncommitted\n")
	}
	f.write(".env", "PORT=8080\n")
	return f
}

func (f fixture) write(name, text string) {
	f.Helper()
	path := filepath.Join(f.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) git(args ...string) {
	f.Helper()
	if out, err := exec.Command("git", append([]string{"-C", f.root, "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...).CombinedOutput(); err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (f fixture) workspace() *workspace.Workspace {
	f.Helper()
	w, err := workspace.Open(f.root)
	if err == nil {
		err = w.Declared.Err()
	}
	if err != nil {
		f.Fatal(err)
	}
	return w
}

func (f fixture) shell(command string) call.Call {
	return call.Call{Kind: call.Shell, Dir: f.root, Command: command}
}

// expect checks a call against "pass", or against the verdict and rule of the first objection.
func (f fixture) expect(want string, c call.Call) {
	f.Helper()
	decision, got := gate.Judge(f.Context(), f.workspace(), c), "pass"
	if len(decision.Objections) > 0 {
		got = string(decision.Verdict) + " " + decision.Objections[0].Rule
	}
	if got != want {
		f.Errorf("%.200q %v %v: got %s, want %s\n%v", c.Command, c.Files, c.URLs, got, want, decision.Objections)
	}
}

func (f fixture) expectAll(want string, commands ...string) {
	f.Helper()
	for _, command := range commands {
		f.expect(want, f.shell(command))
	}
}
