package hostconfig

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"guild/governance/finding"
	"guild/registry/workspace"
)

// onPath is the binary of a project's entries.
const onPath = "guild"

// command is the line that a host runs for one event.
type command struct {
	binary, host, event string
	// starts and gates mark the session's start and the before-tool event.
	starts, gates bool
	windows       bool
}

const (
	missingMessage = "guild is installed in this repository, but its program is gone. A person must put it back and run: guild install"
	absentMessage  = "This project is guarded by guild, which is not on your PATH, so its checks are off."
)

// posix decides what a missing binary means, which hosts would take as anything
// from silence to refusing every tool and looping on Stop. It blocks tools where
// guild was installed, and lets a teammate who never had guild work.
func (c command) posix() string {
	// Gemini expands $NAME anywhere in its settings, quoted or not.
	word := strings.ReplaceAll(finding.ShellWord(c.binary), "$", "$''")
	present := "test -x " + word
	if c.binary == onPath {
		present = "command -v guild >/dev/null"
	}
	line := fmt.Sprintf("%s && exec %s hook %s %s; ", present, word, c.host, c.event)
	switch {
	case c.gates:
		return line + fmt.Sprintf(`test -e "$(git rev-parse --git-common-dir 2>/dev/null)/guild/%s" || exit 0; echo '%s' >&2; exit 2`, workspace.InstalledMarker, missingMessage)
	case c.starts && c.binary == onPath:
		return line + fmt.Sprintf(`echo '{"systemMessage":"%s"}'`, absentMessage)
	default:
		return line + "exit 0"
	}
}

func (c command) powerShell() string {
	word := "'" + strings.ReplaceAll(c.binary, "'", "''") + "'"
	return fmt.Sprintf("if (Get-Command %s -ErrorAction Ignore) { & %s hook %s %s }", word, word, c.host, c.event)
}

// native is for a host whose shell on Windows may be any of three: a plain path with forward slashes suits them all.
func (c command) native() string {
	if !c.windows {
		return c.posix()
	}
	word := strings.ReplaceAll(c.binary, `\`, "/")
	if finding.ShellWord(word) != word {
		word = `"` + word + `"`
	}
	return fmt.Sprintf("%s hook %s %s", word, c.host, c.event)
}

// commandForms match the lines above, and the plain one that a person writes. Each captures the binary and the host.
var commandForms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)^(?:test -x .+|command -v guild >/dev/null) && exec (.+?) hook (\w+) \w+; (?:exit 0|echo '\{[^']*\}'|test -e .*; exit 2)$`),
		regexp.MustCompile(`(?s)^if \(Get-Command .+ \{ & (.+) hook (\w+) \w+ \}$`),
		regexp.MustCompile(`^("[^"]+"|'[^']+'|[^\s;&|]+) hook (\w+)(?: \w+)?$`),
	}
})

// binaryOf returns the program of a line that does nothing but run guild's hook for the host.
func binaryOf(line, host string) (string, bool) {
	for form, pattern := range commandForms() {
		match := pattern.FindStringSubmatch(line)
		if match == nil || match[2] != host {
			continue
		}
		binary := match[1]
		if len(binary) > 1 && strings.ContainsAny(binary[:1], `'"`) {
			binary = binary[1 : len(binary)-1]
		}
		switch form {
		case 0:
			return strings.NewReplacer(`'\''`, "'", "$''", "$").Replace(binary), true
		case 1:
			return strings.ReplaceAll(binary, "''", "'"), true
		default:
			// Other tools have a `hook HOST` command too.
			return binary, strings.TrimSuffix(path.Base(strings.ReplaceAll(binary, `\`, "/")), ".exe") == onPath
		}
	}
	return "", false
}

// mentionsGuild reports whether a person's own line calls guild's hook among other things.
func mentionsGuild(line, host string) bool {
	return strings.Contains(strings.NewReplacer(`"`, "", "'", "", ".exe", "").Replace(line), "guild hook "+host)
}
