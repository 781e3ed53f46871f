package githooks

import (
	"os/exec"
	"strings"
	"testing"

	"guild/install/txn"
)

func TestHooksThatMayNoticeAMoveStay(t *testing.T) {
	for hook, want := range map[string]bool{
		"#!/bin/sh\nmake lint\n":                           false,
		"#!/usr/bin/env bash\ngit add . && go vet ./...\n": false,
		"npm test -- --source maps\n":                      false,
		"#!/bin/sh\n./check \"$1\"\n":                      false,
		"#!/bin/sh\nbasename \"$0\"\n":                     true,
		"#!/bin/sh\necho ${0##*/}\n":                       true,
		"#!/bin/bash\ncd \"${BASH_SOURCE%/*}\"\n":          true,
		"#!/bin/sh\n  . scripts/lib.sh\n":                  true,
		"#!/bin/bash\ntrue && source lib\n":                true,
		"#!/bin/sh\nif true; then . ./lib; fi\n":           true,
		"#!/usr/bin/env python3\nimport checks\n":          true,
		"#!/usr/bin/fish\ntrue\n":                          true,
		"\x7fELF\x00":                                      true,
	} {
		if got := mustStay(txn.NewFile([]byte(hook), 0o755)); got != want {
			t.Errorf("mustStay(%q) = %v", hook, got)
		}
	}
}

func TestOwnership(t *testing.T) {
	sealed := string(script("true").Content)
	for text, want := range map[string]txn.Ownership{
		sealed:                                   txn.Own,
		strings.ReplaceAll(sealed, "\n", "\r\n"): txn.Own,
		sealed + "false\n":                       txn.Edited,
		marker:                                   txn.Edited,
		"#!/bin/sh\nguild hook git pre-commit\n": txn.Foreign,
	} {
		if got := ownershipOfText(text); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

// Whatever a config holds, guild's sections come out of it again and nothing else does.
func FuzzSectionsComeOutAgain(f *testing.F) {
	for _, config := range []string{"", "[core]\n\tbare = false\n", "\ufeff[a]\r\n b = c", "[hook \"guild-pre-commit\"]\n\tcommand = mine\n"} {
		f.Add(config, "[remote \"origin\"]\n\turl = x\n")
		f.Add(config, "\n# mine\n")
	}
	sections := (&planner{binary: "/bin/guild"}).configHooks(workTreeEvents)
	f.Fuzz(func(t *testing.T, before, after string) {
		if strings.Contains(before+after, marker) || strings.IndexAny(after, " \t") == 0 {
			t.Skip("an indented line belongs to guild's last section, and makes it an edited one")
		}
		before = appendLines(before, "# end\n")
		if own, rest := split(before + sections + after); own != sections || rest != before+after {
			t.Fatalf("split gave %q and %q", own, rest)
		}
	})
}

// Any path reaches the shell, and comes back to doctor, as the text that it is.
func FuzzBinaryPathStaysText(f *testing.F) {
	for _, name := range []string{"bin", "it's", `a "b" \n`, "$(echo x)`echo y`", "new\nline", "%s;#"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if strings.Contains(name, "\x00") || len(name) > 200 {
			t.Skip("no path is like that")
		}
		p := planner{binary: "/absent-folder/" + name}
		if got := binaryIn(p.locateOrBlock("''")); got != p.binary {
			t.Fatalf("read back %q", got)
		}
		assignment, _, _ := strings.Cut(p.locate(":"), `; [ -x "$guild_bin" ] || {`)
		if out, err := exec.Command("sh", "-c", assignment+`; printf %s "$guild_bin"`).Output(); err != nil || string(out) != p.binary {
			t.Fatalf("the shell saw %q: %v", out, err)
		}
	})
}
