package secrets

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"guild/governance/secrets/internal/narrow"
	"guild/governance/secrets/internal/rules"
	"guild/governance/secrets/internal/shape"
)

const mask = "[REDACTED]"

// RedactOptions configures a Redactor. The zero value gives the built-in rules.
type RedactOptions struct {
	Known []Known
	// Home is the home folder, which becomes ~.
	Home string
	// Patterns are regular expressions whose whole matches are removed.
	Patterns []string
}

// Redactor removes secrets from text. It is safe for concurrent use.
type Redactor struct {
	engine   func() *engine
	homes    []string
	patterns []*regexp.Regexp
}

var plainRedactor = sync.OnceValue(func() *Redactor {
	r, _ := NewRedactor(RedactOptions{})
	return r
})

// NewRedactor returns a Redactor, and an error for each pattern that it skips.
func NewRedactor(o RedactOptions) (*Redactor, []error) {
	r := &Redactor{engine: sync.OnceValue(func() *engine {
		set := rules.Set{Rules: slices.Concat(rules.Default().Rules, redactionRules())}
		return newEngine(set, o.Known, redactionLocatorOf)
	})}
	if home := strings.TrimRight(o.Home, `/\`); len(home) > len("C:") {
		r.homes = slices.Compact([]string{home, strings.ReplaceAll(home, `\`, `\\`), strings.ReplaceAll(home, `\`, "/")})
	}
	var errs []error
	for i, source := range o.Patterns {
		if re, err := regexp.Compile(source); err != nil {
			errs = append(errs, fmt.Errorf("redaction pattern %d: %w", i+1, err))
		} else {
			r.patterns = append(r.patterns, re)
		}
	}
	return r, errs
}

// Redact returns the text with each secret masked and the home folder as ~.
func (r *Redactor) Redact(text string) string {
	raw := []byte(text)
	return string(r.masked(raw, r.places(raw), span{End: len(raw)}))
}

// places returns what has to go from the text, in order.
func (r *Redactor) places(text []byte) (places []span) {
	run := search{engine: r.engine()}
	run.scan(&layer{text: text})
	slices.SortFunc(run.found, func(a, b finding) int { return a.place.End - b.place.End })
	tokenEnd := 0
	for _, f := range run.found {
		rank := f.rule.rank(f.secret)
		// `cache key: DIGEST` is no secret. Under a credential's name, the
		// assignment rule takes the same value.
		if f.place == (span{}) || shape.Digest(f.secret) && (f.rule.ID == genericRule || f.rule.ID == "sourcegraph-access-token") {
			continue
		}
		// Some rules match only the start of a token.
		if rank <= formatRank && f.rule.Regex != "" {
			for tokenEnd = max(tokenEnd, f.place.End); tokenEnd < len(text) && (narrow.IsWord(text[tokenEnd]) || text[tokenEnd] == '-'); {
				tokenEnd++
			}
			f.place.End = tokenEnd
		}
		places = append(places, f.place)
	}
	for _, re := range r.patterns {
		for _, m := range re.FindAllIndex(text, -1) {
			if m[1] > m[0] {
				places = append(places, span{Start: m[0], End: m[1]})
			}
		}
	}
	return narrow.Merge(places)
}

// masked returns a part of the text with the places masked.
func (r *Redactor) masked(text []byte, places []span, part span) []byte {
	out := make([]byte, 0, part.End-part.Start)
	at := part.Start
	for _, p := range places {
		if p.Overlaps(part) {
			out = append(append(out, text[at:max(at, p.Start)]...), mask...)
			at = min(p.End, part.End)
		}
	}
	out = append(out, text[at:part.End]...)
	for _, home := range r.homes {
		out = shortenHome(out, []byte(home))
	}
	return out
}

// shortenHome leaves /home/annette and /srv/home/ann alone for the home /home/ann.
func shortenHome(text, home []byte) []byte {
	var out []byte
	copied := 0
	inName := func(i int) bool { return i >= 0 && i < len(text) && (narrow.IsWord(text[i]) || text[i] == '-') }
	for at := 0; ; {
		i := bytes.Index(text[at:], home)
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(home)
		// A word may stand before a path as an escape (\n), a flag (-I) or a colour (ESC[1m).
		word := start
		for word > 0 && start-word < 64 && (inName(word-1) || text[word-1] == '.' || text[word-1] == ';') {
			word--
		}
		nested := inName(start-1) && (word == 0 || !bytes.ContainsAny(text[word-1:word], `\[`)) && text[word] != '-'
		if !nested && !inName(at) && (at == len(text) || text[at] != '.' || !inName(at+1)) {
			out, copied = append(append(out, text[copied:start]...), '~'), at
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}
