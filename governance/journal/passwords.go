package journal

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A password after a short option looks like any other word, so only the program tells it.
// The value stops before an expansion, which a person who approves the command must see.
const (
	sameCommand = `\b[^|;&\n]*?\s`
	password    = `(?:'[^'\n]*'|"[^"$\x60\n]*"|[^\s'"$\x60;&|<>]+)`
)

var passwordHints = []string{"mysql", "mariadb", "-cli", "sshpass", "mongo", "login", "sqlcmd", "sudo -"}

var passwordOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b((?:mysql\w*|mariadb)` + sameCommand + `-p` +
		`|(?:redis|valkey)-cli` + sameCommand + `(?:-a|--pass)\s+` +
		`|sshpass\s+-p\s*` +
		`|(?:mongo(?:sh|dump|restore)|(?:docker|podman|az) login)` + sameCommand + `-p\s+` +
		`|sqlcmd` + sameCommand + `-P\s*)` + password +
		`|\b(echo\s+)` + password + `(\s*\|\s*sudo -\w*S)`)
})

func withoutPasswords(text string) string {
	if !slices.ContainsFunc(passwordHints, func(hint string) bool { return strings.Contains(text, hint) }) {
		return text
	}
	return passwordOption().ReplaceAllString(text, "${1}${2}[REDACTED]${3}")
}
