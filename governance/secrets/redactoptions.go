package secrets

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"guild/governance/secrets/internal/narrow"
)

// A password after a short option looks like any other word, so only the program tells it.
// The value stops before an expansion, which a person who approves the command must see.
const (
	sameCommand  = `\b[^|;&]*?\s`
	passwordWord = `('[^']*'|"[^"$\x60]*"|[^\s'"$\x60;&|<>]+)`
	sudoKeyword  = "sudo -"
	// maxCommand is how far from a program's name its password is looked for.
	maxCommand = 512
)

var passwordPrograms = []string{
	"mysql", "mariadb", "redis-cli", "valkey-cli", "sshpass", "mongosh", "mongodump", "mongorestore", "docker login", "podman login", "az login", "sqlcmd", sudoKeyword,
}

var passwordOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:mysql\w*|mariadb)` + sameCommand + `-p` +
		`|(?:redis|valkey)-cli` + sameCommand + `(?:-a|--pass)\s+` +
		`|sshpass\s+-p\s*` +
		`|(?:mongo\w+|\w+ login)` + sameCommand + `-p\s+` +
		`|sqlcmd` + sameCommand + `-P\s*)` + passwordWord)
})

var echoedPassword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\becho\s+` + passwordWord + `\s*\|\s*$`)
})

// optionPassword finds the password in the command whose program is named at the offset.
func optionPassword(text []byte, at int, _ string) (span, bool) {
	line, _, _ := bytes.Cut(text[at:min(len(text), at+maxCommand)], []byte("\n"))
	if at > 0 && narrow.IsWord(text[at-1]) || !bytes.Contains(line, []byte(" -")) {
		return span{}, false
	}
	pattern := passwordOption
	if rest, isSudo := bytes.CutPrefix(line, []byte(sudoKeyword)); isSudo {
		if options, _, _ := bytes.Cut(rest, []byte(" ")); !bytes.Contains(options, []byte("S")) {
			return span{}, false
		}
		start := max(0, at-maxCommand)
		pattern, line, at = echoedPassword, text[start:at], start
	}
	m := pattern().FindSubmatchIndex(line)
	if m == nil {
		return span{}, false
	}
	// After a folder or container called mysql, -p begins one of find's tests or a pair of ports.
	value := string(line[m[2]:m[3]])
	other := slices.Contains([]string{"rint", "rint0", "ath", "rune", "erm"}, value) || strings.Trim(value, "0123456789") == ":"
	return span{Start: at + m[2], End: at + m[3]}, !other
}
