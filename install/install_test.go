package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProposedVerifyCommand(t *testing.T) {
	type files map[string]string
	const withTests = `{"scripts": {"test": "vitest"}}`
	for _, c := range []struct {
		files files
		want  string
	}{
		{files{}, ""},
		{files{"go.mod": ""}, "go test ./..."},
		{files{"go.mod": "", "Makefile": "build:\ntest: build\n"}, "make test"},
		{files{"Makefile": "\ufefflint test:\r\n"}, "make test"},
		{files{"go.mod": "", "Makefile": "test := 1\ntest-unit:\n.PHONY: test\n"}, "go test ./..."},
		{files{"justfile": "test *args:\n"}, "just test"},
		{files{"package.json": "\ufeff" + withTests}, "npm test"},
		{files{"package.json": withTests, "pnpm-lock.yaml": ""}, "pnpm test"},
		{files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		{files{"package.json": "{"}, ""},
		{files{"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""}, "uv run pytest"},
		{files{"pyproject.toml": "[project]"}, ""},
	} {
		root := t.TempDir()
		for name, content := range c.files {
			if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got := proposeVerifyCommand(root); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestTemporaryBuilds(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build123/b001/exe/guild":                    true,
		"/cache/ab/" + strings.Repeat("ab", 32) + "-d/guild": true,
		"/opt/go-build/bin/guild":                            false,
		"/tmp/guild":                                         false,
	} {
		if got := isTemporaryBuild(path); got != want {
			t.Errorf("isTemporaryBuild(%s) = %v", path, got)
		}
	}
}
