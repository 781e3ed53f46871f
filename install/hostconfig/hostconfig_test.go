package hostconfig

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const binary = "/opt/bin/guild"

func target(name string, level Level) Target {
	host, _ := Named(name)
	return Target{Host: host, Level: level, Path: "settings"}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func add(t failer, target Target, old []byte, binary string) []byte {
	t.Helper()
	added, err := target.Add(old, binary)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return added
}

func roundTrip(t failer, target Target, original []byte) {
	t.Helper()
	added := add(t, target, original, binary)
	if status := target.Inspect(added); status.State != Ours {
		t.Fatalf("%+v in:\n%s", status, added)
	}
	if json.Valid(original) && !json.Valid(added) {
		t.Fatalf("no longer plain JSON:\n%s", added)
	}
	if again := add(t, target, added, binary); !bytes.Equal(again, added) {
		t.Fatalf("a second add changed the file:\n%s", again)
	}
	removed, err := target.Remove(add(t, target, added, "/moved/guild"))
	if err != nil || !bytes.Equal(removed, original) || (removed == nil) != (original == nil) {
		t.Fatalf("%v\nwas  %q\nnow  %q\nfrom %q", err, original, removed, added)
	}
}

func TestRemoveRestoresTheOriginalBytes(t *testing.T) {
	for _, host := range Hosts() {
		roundTrip(t, target(host.Name, User), nil)
		roundTrip(t, target(host.Name, Project), nil)
	}
	for _, original := range []string{
		"", "\n", "\ufeff", "// only a comment", "{}", "{\n}\n", `{"version":1}`, `{"hooks":{}}`, `{"version": 1, "hooks": {"stop": [], "Stop": [ ]}}`,
		"\ufeff{\r\n\t\"model\": \"x\" // why\r\n}\r\n", `{"a":1,}`, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"lefthook hook claude"}]}]}}`,
	} {
		roundTrip(t, target("claude", User), []byte(original))
		roundTrip(t, target("cursor", User), []byte(original))
	}
}

func TestAnyLayoutSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := func() string {
			return rapid.SampledFrom([]string{"", "", " ", "\n", "\n\n  ", "\n\t", " // note\n", "/* a\nb */"}).Draw(t, "space")
		}
		list := func(open string, items []string, shut string) string {
			items = rapid.Permutation(items).Draw(t, "order")[:rapid.IntRange(0, len(items)).Draw(t, "count")]
			for i := range items {
				items[i] = space() + items[i] + space()
			}
			if len(items) > 0 && rapid.Bool().Draw(t, "comma") {
				items = append(items, "")
			}
			return open + strings.Join(items, ",") + space() + shut
		}
		event := func(name string) string {
			return `"` + name + `":` + list("[", []string{`{"hooks":[{"command":"lint"}]}`, `{"command":"format"}`}, "]")
		}
		hooks := list("{", []string{event("PreToolUse"), event("preToolUse"), event("Stop"), event("Notification")}, "}")
		text := space() + list("{", []string{`"model":"x"`, `"version":1`, `"hooks":` + hooks}, "}") + space()
		if rapid.Bool().Draw(t, "windows") {
			text = byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")
		}
		roundTrip(t, target(rapid.SampledFrom([]string{"claude", "cursor"}).Draw(t, "host"), User), []byte(text))
	})
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(`{"hooks":{"Stop":[{"hooks":[{"command":"guild hook claude"},{"command":"x"}]}]}} // c`))
	f.Fuzz(func(t *testing.T, content []byte) {
		claude := target("claude", User)
		added, err := claude.Add(content, binary)
		if err != nil {
			return
		}
		removed, err := claude.Remove(added)
		if err != nil || claude.Inspect(added).State != Ours || claude.Inspect(removed).State != Absent {
			t.Fatalf("%v\nadded %s\nremoved %s", err, added, removed)
		}
	})
}

func TestClassification(t *testing.T) {
	claude, openCode := target("claude", User), target("opencode", User)
	ours, script := string(add(t, claude, nil, binary)), string(add(t, openCode, nil, binary))
	var compact bytes.Buffer
	_ = json.Compact(&compact, []byte(ours))
	for _, c := range []struct {
		target  Target
		content string
		want    State
	}{
		{claude, compact.String(), Ours},
		{claude, strings.Replace(ours, `"timeout": 30`, `"timeout": 1`, 1), Edited},
		{claude, strings.Replace(ours, `"hooks": [`, `"matcher": "Read", "hooks": [`, 1), Edited},
		{claude, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"mine"},{"command":"guild hook claude"}]}]}}`, Edited},
		{claude, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"other hook claude"}]}]}}`, Absent},
		{claude, `{"hooks":{"PreToolUse":[{"hooks":[{"command":"tee log | guild hook claude"}]}]}}`, Ambiguous},
		{claude, `{"hooks":{},"hooks":{}}`, Ambiguous},
		{claude, `{"hooks":{"Stop":{}}}`, Ambiguous},
		{claude, `{"hooks":`, Ambiguous},
		{claude, strings.Repeat("[", 1<<20), Ambiguous},
		{openCode, strings.ReplaceAll(script, "\n", "\r\n"), Ours},
		{openCode, script + "// mine\n", Edited},
		{openCode, "export const Mine = 1\n", Foreign},
	} {
		if got := c.target.Inspect([]byte(c.content)); got.State != c.want {
			t.Errorf("%+v, want %s for %.200s", got, c.want, c.content)
		}
		repaired, err := c.target.Add([]byte(c.content), binary)
		if refused := c.want == Foreign || c.want == Ambiguous; refused != (err != nil) || !refused && c.target.Inspect(repaired).State != Ours {
			t.Errorf("add gave %v for %.200s", err, c.content)
		}
		if strings.Contains(c.content, `"mine"`) && !bytes.Contains(repaired, []byte(`"mine"`)) {
			t.Errorf("a person's hook was lost: %s", repaired)
		}
	}
}

func TestProjectFilesHoldNoMachinePath(t *testing.T) {
	for _, host := range Hosts() {
		if content := add(t, host.ProjectTarget("/opt/project"), nil, binary); bytes.Contains(content, []byte("/opt")) {
			t.Errorf("%s: %s", host.Name, content)
		}
	}
}

func TestAnOddPathStaysAPath(t *testing.T) {
	odd := filepath.Join(t.TempDir(), `it's "$HOME" && $(x)`)
	if err := os.WriteFile(odd, []byte("#!/bin/sh\necho \"$@\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("sh", "-c", command{binary: odd, host: "gemini", event: "BeforeTool", gates: true}.posix()).Output()
	if string(out) != "hook gemini BeforeTool\n" {
		t.Errorf("%q, %v", out, err)
	}
	for _, host := range Hosts() {
		user, windows := target(host.Name, User), target(host.Name, User)
		if got := user.Inspect(add(t, user, nil, odd)); got.State != Ours || got.Binary != odd {
			t.Errorf("%s: %+v", host.Name, got)
		}
		windows.windows = true
		if got := windows.Inspect(add(t, windows, nil, `C:\Program Files\guild.exe`)); got.State != Ours {
			t.Errorf("%s on Windows: %+v", host.Name, got)
		}
	}
}

func TestAMissingProgramBlocksOnlyToolsAndOnlyWhereInstalled(t *testing.T) {
	dir := t.TempDir()
	run := func(line string) int {
		shell := exec.Command("sh", "-c", line)
		shell.Dir, shell.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
		_ = shell.Run()
		return shell.ProcessState.ExitCode()
	}
	stop := command{binary: filepath.Join(dir, "gone"), host: "gemini", event: "AfterAgent"}
	tool := stop
	tool.gates = true
	outside := run(tool.posix())
	run("git init -q")
	ungoverned := run(tool.posix())
	run("mkdir .git/guild && touch .git/guild/installed")
	if got := [4]int{outside, ungoverned, run(tool.posix()), run(stop.posix())}; got != [4]int{0, 0, 2, 0} {
		t.Errorf("exit codes %v", got)
	}
}
