package install

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"guild/governance/store"
)

// testRunner is a command, and the file that shows a project uses it.
type testRunner struct {
	files []string
	// holds is a pattern that the file must match, if any.
	holds   string
	command string
}

// A project's own entry point comes before its language's.
var testRunners = []testRunner{
	{[]string{"Makefile", "makefile", "GNUmakefile"}, `(?m)^([\w.-]+ +)*test( +[\w.-]+)* *:([^=]|$)`, "make test"},
	{[]string{"justfile", "Justfile", ".justfile"}, `(?m)^@?test( [^:\n]*)?:([^=]|$)`, "just test"},
	{[]string{"go.mod"}, "", "go test ./..."},
	{[]string{"Cargo.toml"}, "", "cargo test"},
	{[]string{"package.json"}, "", "npm test"},
	{[]string{"pytest.ini", "conftest.py", "tests/conftest.py"}, "", "pytest"},
	{[]string{"pyproject.toml", "setup.cfg", "requirements.txt", "requirements-dev.txt"}, `\bpytest\b`, "pytest"},
	{[]string{"tox.ini"}, `\[tox\]`, "tox"},
	{[]string{"gradlew"}, "", "./gradlew test"},
	{[]string{"mvnw"}, "", "./mvnw test"},
	{[]string{"pom.xml"}, "", "mvn test"},
	{[]string{"mix.exs"}, "", "mix test"},
	{[]string{"Package.swift"}, "", "swift test"},
	{[]string{".rspec"}, "", "bundle exec rspec"},
}

// lockedRunners respell a command for the package manager whose lock file is there.
var lockedRunners = []struct{ command, lock, instead string }{
	{"npm test", "pnpm-lock.yaml", "pnpm test"},
	{"npm test", "yarn.lock", "yarn test"},
	{"npm test", "bun.lock", "bun run test"},
	{"npm test", "bun.lockb", "bun run test"},
	{"pytest", "uv.lock", "uv run pytest"},
	{"pytest", "poetry.lock", "poetry run pytest"},
}

// proposeVerifyCommand returns the usual way to test the project at root, or "". It never copies the project's text.
func proposeVerifyCommand(root string) string {
	for _, runner := range testRunners {
		if !runner.isUsedIn(root) {
			continue
		}
		for _, locked := range lockedRunners {
			if _, err := os.Stat(filepath.Join(root, locked.lock)); locked.command == runner.command && err == nil {
				return locked.instead
			}
		}
		return runner.command
	}
	return ""
}

func (r testRunner) isUsedIn(root string) bool {
	for _, name := range r.files {
		content, err := readText(filepath.Join(root, name))
		if err == nil && regexp.MustCompile(r.holds).Match(content) && (name != "package.json" || hasTestScript(content)) {
			return true
		}
	}
	return false
}

func readText(path string) ([]byte, error) {
	content, err := store.Read(path)
	return bytes.TrimPrefix(content, []byte("\ufeff")), err
}

func hasTestScript(manifest []byte) bool {
	var parsed struct{ Scripts struct{ Test string } }
	// `npm init` writes a script that only fails.
	return json.Unmarshal(manifest, &parsed) == nil && parsed.Scripts.Test != "" && !strings.Contains(parsed.Scripts.Test, "no test specified")
}
