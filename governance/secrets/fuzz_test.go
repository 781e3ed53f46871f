package secrets

import (
	"testing"

	"guild/governance/secrets/internal/rules"
)

func FuzzArchivesStayInBudget(f *testing.F) {
	for _, format := range []string{"gzip", "zip", "tar"} {
		f.Add([]byte(packed(f, format, "a.txt", "some text\n")))
	}
	scanner := newScanner(f, Options{})
	f.Fuzz(func(t *testing.T, content []byte) {
		u := unpacker{scanner: scanner, budget: 1 << 16}
		if u.scan("a", content, 0); u.budget < 0 && len(u.skipped) == 0 {
			t.Error("the budget ran out, and nothing is listed as skipped")
		}
	})
}

func FuzzRuleFiles(f *testing.F) {
	f.Add([]byte("[extend]\nuseDefault = true\n[[rules]]\nid = 'a'\nregex = 'x(y+)'\nkeywords = 'x'\n[[rules.allowlists]]\npaths = ['b']\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := rules.Parse(content); err != nil && err.Error() == "" {
			t.Error("a refusal without a cause")
		}
	})
}
