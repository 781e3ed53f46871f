package secrets

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"guild/governance/secrets/internal/rules"
)

// These are the steps by which gitleaks accepts a match, and the differential
// test holds them to it. gitleaks itself is not linked, because the archive,
// template and configuration libraries behind it would slow every tool call.

// allowlist is an allow-list with its expressions compiled on first use.
type allowlist struct {
	rules.Allowlist
	paths, regexes pattern
}

func newAllowlist(spec rules.Allowlist) *allowlist {
	return &allowlist{Allowlist: spec, paths: pattern{source: rules.Join(spec.Paths)}, regexes: pattern{source: rules.Join(spec.Regexes)}}
}

func newAllowlists(specs []rules.Allowlist) (lists []*allowlist) {
	for _, spec := range specs {
		lists = append(lists, newAllowlist(spec))
	}
	return lists
}

// coversFile reports whether the list excuses a file whatever is in it.
func (a *allowlist) coversFile(path, commit string) bool {
	if a.Condition == "and" {
		return len(a.Regexes)+len(a.StopWords) == 0 && a.namesFile(path, commit)
	}
	return a.hasCommit(commit) || a.hasPath(path)
}

// namesFile reports whether the file meets each of the list's conditions on commits and paths.
func (a *allowlist) namesFile(path, commit string) bool {
	return (len(a.Commits) == 0 || a.hasCommit(commit)) && (len(a.Paths) == 0 || a.hasPath(path))
}

func (a *allowlist) hasCommit(commit string) bool {
	return commit != "" && slices.Contains(a.Commits, commit)
}

func (a *allowlist) hasPath(path string) bool {
	return len(a.Paths) > 0 && path != "" && a.paths.get().MatchString(path)
}

// allowlistsOf returns every list that bears on a rule.
func (e *engine) allowlistsOf(r *rule) []*allowlist {
	lists := slices.Concat(e.project, r.allow)
	if r.Regex != "" && !r.standalone {
		lists = append(lists, e.stock)
	}
	return lists
}

// verdict says whether a match is a secret, and which part of it.
func (s *search) verdict(l *layer, r *rule, m span) (secret string, ok bool) {
	secret, ok = s.accepts(l, r, m)
	return secret, ok && secret != "" && s.accompanied(l, r, m)
}

// accepts judges a match by itself.
func (s *search) accepts(l *layer, r *rule, m span) (secret string, ok bool) {
	matched := strings.Trim(string(l.slice(m)), "\n")
	secret, ok = r.secretIn(matched)
	if !ok || r.Entropy != 0 && entropy(secret) <= r.Entropy {
		return "", false
	}
	return secret, !slices.ContainsFunc(s.allowlistsOf(r), func(a *allowlist) bool { return s.allows(a, l, m, matched, secret) })
}

// secretIn picks the rule's group, or else the first that matched anything.
func (r *rule) secretIn(matched string) (string, bool) {
	if r.Regex == "" {
		return matched, true
	}
	groups := r.regex.get().FindStringSubmatch(matched)
	switch {
	case len(groups) < 2:
		return matched, true
	case r.SecretGroup >= len(groups):
		return "", false
	case r.SecretGroup > 0:
		return groups[r.SecretGroup], true
	}
	return cmp.Or(append(groups[1:], matched)...), true
}

// entropy is Shannon's, in bits, with characters counted against the length in bytes as gitleaks does.
func entropy(text string) (bits float64) {
	characters := []rune(text)
	slices.Sort(characters)
	for start, end := 0, 0; start < len(characters); start = end {
		for end < len(characters) && characters[end] == characters[start] {
			end++
		}
		share := float64(end-start) * (1 / float64(len(text)))
		bits -= share * math.Log2(share)
	}
	return bits
}

func (s *search) allows(a *allowlist, l *layer, m span, matched, secret string) bool {
	lowered := strings.ToLower(secret)
	stopWord := slices.ContainsFunc(a.StopWords, func(word string) bool { return word != "" && strings.Contains(lowered, word) })
	if a.Condition != "and" {
		return stopWord || a.coversFile(s.path, s.commit) || s.matchesRegexes(a, l, m, matched, secret)
	}
	return (stopWord || len(a.StopWords) == 0) && a.namesFile(s.path, s.commit) &&
		(len(a.Regexes) == 0 || s.matchesRegexes(a, l, m, matched, secret))
}

func (s *search) matchesRegexes(a *allowlist, l *layer, m span, matched, secret string) bool {
	if len(a.Regexes) == 0 {
		return false
	}
	switch a.RegexTarget {
	case "match":
		return a.regexes.get().MatchString(matched)
	case "line":
		if l.text[m.End-1] == '\n' && m.End-1 > m.Start {
			m.End--
		}
		// A line may be megabytes long, so it is read once.
		line := l.linesOf(m)
		return s.remember(question{a, l, line}, func() bool { return a.regexes.get().Match(l.slice(line)) })
	}
	return a.regexes.get().MatchString(secret)
}
