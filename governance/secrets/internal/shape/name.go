package shape

import (
	"slices"
	"strings"
)

// Role is what a name says of its value.
type Role uint8

// The roles of a name.
const (
	Neutral    Role = iota
	Public          // an id, address, path or published key
	Credential      // a token, key or secret
	Password
)

// Words splits a name or path into lower-case words.
func Words(name string) (words []string) {
	start := -1
	for i := 0; i <= len(name); i++ {
		c := separator
		if i < len(name) {
			c = classOf(name[i])
		}
		letter := c == lower || c == upper
		if start >= 0 && (!letter || c == upper && classOf(name[i-1]) == lower) {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if letter && start < 0 {
			start = i
		}
	}
	return words
}

// RoleOf judges a variable, key or flag by the last words of its name.
func RoleOf(name string) Role {
	words := Words(name)
	if len(words) == 0 {
		return Neutral
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(e string) bool { return strings.HasSuffix(last, e) })
	}
	switch {
	case endsIn("password", "passwd", "passphrase"), among(last, "pwd", "pass") && before != "", name == "pwd", name == "Pwd":
		return Password
	case slices.ContainsFunc(words, func(w string) bool { return among(w, "public", "publishable", "anon", "pub") }) && last != "secret":
		return Public
	case endsIn("secret", "token", "apikey", "secretkey", "accesskey", "privatekey", "credential", "credentials"),
		among(last, "auth", "salt", "pepper", "pat") && name != last, before == "key" && among(last, "base", "data"):
		return Credential
	case last == "key":
		if among(before, "api", "secret", "access", "private", "signing", "encryption", "master", "account", "license", "auth", "app", "service", "role") ||
			name == strings.ToUpper(name) && !among(before, "", "cache", "primary", "foreign", "sort", "partition", "site", "idempotency", "gpg") {
			return Credential
		}
	case among(last, "id", "ids", "sid", "arn", "host", "hostname", "domain", "path", "file", "dir", "name", "user", "username", "email",
		"region", "bucket", "version", "sha", "commit", "digest", "checksum", "fingerprint", "model", "image", "address", "project", "cert", "certificate"):
		return Public
	}
	return Neutral
}

// ForShow reports whether a path is a test, an example or documentation, where
// weak passwords are made up.
func ForShow(path string) bool {
	return slices.ContainsFunc(Words(path), func(w string) bool {
		return among(w, "test", "tests", "testdata", "testing", "testutil", "conftest", "spec", "specs", "fixture", "fixtures", "mock", "mocks", "fake", "cypress",
			"example", "examples", "sample", "samples", "demo", "stories", "doc", "docs", "readme", "changelog", "md", "mdx", "rst", "locale", "locales", "lang", "translations")
	})
}
