package secrets

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"guild/governance/secrets/internal/narrow"
	"guild/governance/secrets/internal/rules"
)

// Scanner finds secrets. It is safe for concurrent use.
type Scanner struct {
	engine  func() *engine
	ignored map[string]bool
}

// New returns a Scanner. The only errors are faults in the project's config.
func New(o Options) (*Scanner, error) {
	set := rules.Default()
	if o.GitleaksConfig != nil {
		var err error
		if set, err = rules.Load(Text(o.GitleaksConfig), o.ReadExtended); err != nil {
			return nil, fmt.Errorf(".gitleaks.toml: %w", err)
		}
		followKubernetesRule(&set)
	}
	known := o.Known
	if slices.Contains(set.Disabled, knownRule) {
		known = nil
	}
	return &Scanner{
		engine:  sync.OnceValue(func() *engine { return newEngine(set, known, locatorOf) }),
		ignored: fingerprints(o.GitleaksIgnore),
	}, nil
}

// followKubernetesRule gives guild's rule for Secrets whatever the project
// decided for the gitleaks rule that it completes.
func followKubernetesRule(set *rules.Set) {
	i := slices.Index(set.Rules, set.Find(kubernetesRule))
	if i < 0 {
		return
	}
	own, stock := *set.Rules[i], set.Find(kubernetesStock)
	if own.SkipReport = stock == nil; stock != nil {
		own.Allowlists = slices.Concat(own.Allowlists, stock.Allowlists)
	}
	set.Rules[i] = &own
}

// fingerprints reads a .gitleaksignore: [commit:]path:rule:line on each line.
func fingerprints(content []byte) map[string]bool {
	ignored := map[string]bool{}
	for line := range strings.Lines(strings.TrimPrefix(string(Text(content)), "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			ignored[strings.ReplaceAll(line, `\`, "/")] = true
		}
	}
	return ignored
}

// Scan reports the secrets in the input, each once.
func (s *Scanner) Scan(in Input) Result {
	in.Commit = strings.ToLower(in.Commit)
	u := unpacker{scanner: s, commit: in.Commit, container: in.Path, budget: maxExpanded}
	matches := u.scan(in.Path, in.Content, 0)
	return Result{Matches: matches, Skipped: u.skipped}
}

// Unwatched reports whether gitleaks' default allow-list covers a path, so that
// what the file holds may never have been looked at.
func (s *Scanner) Unwatched(path string) bool { return s.engine().skipped.get().MatchString(path) }

// scanText scans the content as it is and, where it holds UTF-16, as that too.
func (s *Scanner) scanText(base search, content []byte) []Match {
	matches := s.scanView(base, Text(content))
	if _, wide := utf16Order(content); wide {
		matches = withOthers(matches, s.scanView(base, content))
	}
	if hasWideText(content) {
		matches = withOthers(matches, s.scanView(base, bytes.ReplaceAll(content, []byte{0}, nil)))
	}
	return matches
}

// withOthers adds the matches of another view of the same content that are new.
func withOthers(matches, others []Match) []Match {
	seen := make(map[string]bool, len(matches))
	for _, m := range matches {
		seen[m.Secret] = true
	}
	for _, m := range others {
		if !seen[m.Secret] && m.Line > 0 {
			matches = append(matches, m)
		}
	}
	return matches
}

func (s *Scanner) scanView(run search, text []byte) (matches []Match) {
	root := &layer{text: text}
	run.scan(root)
	if len(run.found) == 0 {
		return nil
	}
	for _, f := range distinct(s.withoutExcused(&run, root)) {
		matches = append(matches, Match{Rule: f.rule.ID, Line: f.line, Secret: joinLines(f.secret, "\n"), Source: f.source})
	}
	return matches
}

// joinLines drops the line ends and indentation of a value of several lines:
// saving a key with CRLF or moving it in a YAML file does not make it a new one.
func joinLines(value, separator string) string {
	lines := strings.Split(value, "\n")
	if len(lines) > 1 {
		for i := range lines {
			lines[i] = strings.TrimSpace(lines[i])
		}
	}
	return strings.Join(lines, separator)
}

// withoutExcused numbers the findings' lines and applies gitleaks:allow and
// .gitleaksignore.
func (s *Scanner) withoutExcused(run *search, root *layer) (kept []finding) {
	slices.SortStableFunc(run.found, func(a, b finding) int { return a.match.Start - b.match.Start })
	line, counted := 1, 0
	var excused []span
	for _, f := range run.found {
		allowed := false
		if f.match != (span{}) {
			line += bytes.Count(root.text[counted:f.match.Start], []byte("\n"))
			f.line, counted = line, f.match.Start
			lines := root.linesOf(f.match)
			allowed = run.remember(question{layer: root, line: lines}, func() bool { return bytes.Contains(root.slice(lines), []byte("gitleaks:allow")) })
		}
		fingerprint := fmt.Sprintf("%s:%s:%d", run.path, f.rule.ID, f.line)
		if allowed || s.ignored[fingerprint] || s.ignored[run.commit+":"+fingerprint] {
			excused = append(excused, f.place)
		} else {
			kept = append(kept, f)
		}
	}
	// What a project excused under one name is not raised again under another.
	excused = narrow.Merge(excused)
	return slices.DeleteFunc(kept, func(f finding) bool {
		i := sort.Search(len(excused), func(i int) bool { return excused[i].End > f.place.Start })
		alias := f.rule.Origin == rules.Guild && f.rule.ID != knownRule || f.rule.isGeneric()
		return alias && i < len(excused) && excused[i].Overlaps(f.place)
	})
}
