package githooks

import (
	"fmt"
	"runtime"
	"strings"

	"guild/governance/finding"
	"guild/install/txn"
)

// probeVariable names a file to which guild's handler writes its event before it
// fails the hook unchecked. While it exists, guild's scripts run nobody else's.
const probeVariable = "GUILD_HOOK_PROBE"

const notProbed = `[ ! -e "$` + probeVariable + `" ]`

// script seals shell lines as an executable. Variables are prefixed, since an exported one would reach other hooks.
func script(lines ...string) txn.Node {
	shell := "#!/bin/sh" // needs no PATH, which a GUI may leave empty
	if runtime.GOOS == "windows" {
		shell = "#!/usr/bin/env sh"
	}
	return txn.NewFile([]byte(seal(shell+"\n"+marker+"\n"+strings.Join(lines, "\n")+"\n")), 0o755)
}

// locate sets $guild_bin: the installed path, or else guild from an absolute folder on PATH.
func (p *planner) locate(otherwise string) string {
	return fmt.Sprintf(`guild_bin=%s; [ -x "$guild_bin" ] || { guild_bin=$(command -v guild); case $guild_bin in /*) ;; *) %s ;; esac; }`,
		finding.ShellWord(p.binary), otherwise)
}

// binaryIn reads back the path that locate wrote, or returns "".
func binaryIn(script string) string {
	_, rest, _ := strings.Cut(script, "guild_bin=")
	word, _, _ := strings.Cut(rest, `; [ -x "$guild_bin" ]`)
	return strings.NewReplacer(`'\''`, "'", "'", "").Replace(word)
}

// locateOrBlock is locate for a guard. removal is shell words that say how to take the hook out.
func (p *planner) locateOrBlock(removal string) string {
	missing := finding.ShellWord("guild: " + finding.Printable(p.binary) + " is missing, so nothing could be checked.")
	return p.locate(fmt.Sprintf(`printf '%%s\n' %s '  To repair the hook, reinstall guild and run: guild install' '  To remove it: '%s >&2; exit 2`, missing, removal))
}

func handler(event string) string { return `"$guild_bin" hook git ` + event }

// call runs guild from a file, unless the git that runs the file has just run the config hook.
func (p *planner) call(event string) string {
	if p.newGit == "" {
		return handler(event) + ` "$@"`
	}
	return fmt.Sprintf(`{ [ "$GIT_EXEC_PATH" = %s ] && %s || %s "$@"; }`, finding.ShellWord(p.newGit), notProbed, handler(event))
}

const repair = `"$guild_bin" hook repair`

func readsInput(event string) bool { return event == prePush || event == preReceive }

// saveInput keeps standard input for several readers; `command -p` finds cat without a PATH.
const saveInput = `guild_refs=$(command -p cat) || exit 2
guild_input() { [ -z "$guild_refs" ] || printf '%s\n' "$guild_refs"; }`

// pushLFS stands in for the hook that git-lfs silently fails to install in a taken slot.
const pushLFS = `elif command -v git-lfs >/dev/null && { [ -d "$(git rev-parse --git-common-dir)/lfs" ] || git config lfs.storage >/dev/null; }; then
	guild_input | git lfs pre-push "$@" || exit`

// replayInput is for the lines that some tools append to whatever hook they find.
const replayInput = `[ -z "$guild_refs" ] || exec <<END_OF_REFS
$guild_refs
END_OF_REFS`

// chain runs guild and the hook at $guild_next. That hook goes first where it may
// stage files, and last where it may send them. afterwards runs when it has passed.
// Nothing ends in exec, so that appended lines run too.
func (p *planner) chain(event string, afterwards ...string) []string {
	runnable := `if [ -f "$guild_next" ] && [ -x "$guild_next" ]`
	if !readsInput(event) {
		lines := append([]string{runnable + " && " + notProbed + "; then", `	"$guild_next" "$@" || exit`}, afterwards...)
		return append(lines, "fi", p.call(event)+" || exit")
	}
	lines := []string{saveInput, "guild_input | " + p.call(event) + " || exit", runnable + "; then", `	guild_input | "$guild_next" "$@" || exit`}
	lines = append(lines, afterwards...)
	if event == prePush {
		lines = append(lines, pushLFS)
	}
	return append(lines, "fi", replayInput)
}

// holds is a function for the watcher's conditions: FILE is executable and its second line is LINE.
const holds = `guild_holds() { [ -x "$1" ] && { read -r guild_line; IFS= read -r guild_line; } <"$1" && [ "$guild_line" = "$2" ]; }`

// watch calls guild unless all conditions hold. It starts no program while they do.
func (p *planner) watch(conditions []string) string {
	return fmt.Sprintf("if ! { %s; }; then\n\t%s\n\t%s\nfi", strings.Join(conditions, " &&\n\t"), p.locate("guild_bin=:"), repair)
}
