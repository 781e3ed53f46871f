package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"
	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"github.com/zricethezav/gitleaks/v8/logging"
	"github.com/zricethezav/gitleaks/v8/report"

	"guild/governance/secrets/internal/rules"
)

// gitleaks' logger writes to standard error, and its messages hold secrets.
var silence = sync.OnceFunc(func() { logging.Logger = zerolog.Nop() })

var (
	anything = &pattern{source: `(?s).+`}
	nothing  = &pattern{source: `\z.`}
)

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
	if a.Condition == "and" && len(a.Regexes)+len(a.StopWords) > 0 {
		return false
	}
	byCommit := slices.Contains(a.Commits, commit) && commit != ""
	byPath := len(a.Paths) > 0 && path != "" && a.paths.get().MatchString(path)
	if a.Condition == "and" {
		return (byCommit || len(a.Commits) == 0) && (byPath || len(a.Paths) == 0)
	}
	return byCommit || byPath
}

// native returns the list as gitleaks takes it. It is left unvalidated, which
// spares building a trie of the stop words.
func (a *allowlist) native(regexes *pattern) *config.Allowlist {
	list := &config.Allowlist{Commits: a.Commits, StopWords: a.StopWords, RegexTarget: a.RegexTarget}
	if a.Condition == "and" {
		list.MatchCondition = config.AllowlistMatchAnd
	}
	if len(a.Paths) > 0 {
		list.Paths = []*regexp.Regexp{a.paths.get()}
	}
	if len(a.Regexes) > 0 {
		list.Regexes = []*regexp.Regexp{regexes.get()}
	}
	return list
}

// allowlistsOf returns every list that bears on a rule.
func (e *engine) allowlistsOf(r *rule) []*allowlist {
	lists := slices.Concat(e.project, r.allow)
	if r.Regex != "" && !r.standalone {
		lists = append(lists, e.stock)
	}
	return lists
}

// verdict asks gitleaks whether a match is a secret, and which part of it.
func (s *search) verdict(l *layer, r *rule, m span) (secret string, ok bool) {
	native := config.Rule{RuleID: r.ID, Regex: r.regex.get(), SecretGroup: r.SecretGroup, Entropy: r.Entropy}
	lists, shown := s.allowlistsOf(r), m
	if native.Regex != nil {
		shown, ok = excerpt(native.Regex, l.text, m)
	} else if len(lists) == 0 && r.Entropy == 0 {
		return string(l.slice(m)), true
	}
	if !ok {
		native.Regex = anything.get() // the whole match is judged as the secret
	}
	for _, a := range lists {
		native.Allowlists = append(native.Allowlists, a.native(s.regexesFor(l, a, m)))
	}
	matched := strings.Trim(string(l.slice(m)), "\n")
	found := s.detect(l.slice(shown), native)
	if len(found) == 0 || len(r.required) > 0 && !slices.Contains(s.compositeMatches(l, r), matched) {
		return "", false
	}
	i := max(0, slices.IndexFunc(found, func(f report.Finding) bool { return f.Match == matched }))
	return found[i].Secret, found[i].Secret != ""
}

// excerpt returns the least text in which the expression finds the match again.
// An assertion may need a neighbour, but one can also start a different match.
func excerpt(re *regexp.Regexp, text []byte, m span) (span, bool) {
	wide := widened(text, m, 1)
	for _, s := range []span{m, {Start: m.Start, End: wide.End}, {Start: wide.Start, End: m.End}, wide} {
		if at := re.FindIndex(text[s.Start:s.End]); at != nil && s.Start+at[0] == m.Start && s.Start+at[1] == m.End {
			return s, true
		}
	}
	return m, false
}

// regexesFor settles a list that looks at the whole line, of which gitleaks is
// shown only the match. A line may be megabytes long, so it is read once.
func (s *search) regexesFor(l *layer, a *allowlist, m span) *pattern {
	if a.RegexTarget != "line" || len(a.Regexes) == 0 {
		return &a.regexes
	}
	if l.text[m.End-1] == '\n' && m.End-1 > m.Start {
		m.End--
	}
	line := l.linesOf(m)
	if s.remember(question{a, l, line}, func() bool { return a.regexes.get().Match(l.slice(line)) }) {
		return anything
	}
	return nothing
}

// compositeMatches runs a rule that requires others over the whole layer,
// because they may match anywhere in it.
func (s *search) compositeMatches(l *layer, r *rule) []string {
	q := question{about: r, layer: l}
	if matches, ok := s.whole[q]; ok {
		return matches
	}
	var natives []config.Rule
	for _, each := range append(slices.Clone(r.required), r) {
		native := config.Rule{RuleID: each.ID, Regex: each.regex.get(), Path: each.path.get(), SecretGroup: each.SecretGroup, Entropy: each.Entropy, SkipReport: each != r}
		for _, a := range s.allowlistsOf(each) {
			native.Allowlists = append(native.Allowlists, a.native(&a.regexes))
		}
		for _, need := range each.Required {
			native.RequiredRules = append(native.RequiredRules, &config.Required{RuleID: need.ID, WithinLines: need.WithinLines, WithinColumns: need.WithinColumns})
		}
		natives = append(natives, native)
	}
	if s.whole == nil {
		s.whole = map[question][]string{}
	}
	s.whole[q] = nil
	for _, f := range s.detect(l.text, natives...) {
		s.whole[q] = append(s.whole[q], f.Match)
	}
	return s.whole[q]
}

func (s *search) detect(text []byte, natives ...config.Rule) []report.Finding {
	silence()
	byID := make(map[string]config.Rule, len(natives))
	for _, r := range natives {
		byID[r.RuleID] = r
	}
	d := detect.NewDetector(config.Config{Rules: byID})
	d.IgnoreGitleaksAllow = true // it needs the whole line, and does not apply to redaction
	//nolint:staticcheck // Detect takes no other type in v8.
	return d.Detect(detect.Fragment{Raw: string(text), FilePath: s.path, CommitSHA: s.commit})
}
