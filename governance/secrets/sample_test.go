package secrets

import (
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"testing"

	"unicode"

	"pgregory.net/rapid"
)

// TestMain fixes the seed of the property tests; -rapid.seed tries another.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// Every secret in these tests is made at run time, from a fixed seed.
type maker struct{ *rand.Rand }

func newMaker(seed uint64) maker { return maker{rand.New(rand.NewPCG(seed, 7))} }

const (
	alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	hexDigits    = "0123456789abcdef"
)

func (m maker) of(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(b)
}

func (m maker) random(n int) string { return "q7R2" + m.of(alphanumeric, n-4) }
func (m maker) github() string      { return "ghp_" + m.random(36) }

func (m maker) privateKey() string {
	body := ""
	for range 6 {
		body += m.random(64) + "\n"
	}
	const label = "RSA PRIVATE" + " KEY-----\n"
	return "-----BEGIN " + label + body + m.random(8) + "\n-----END " + label
}

// matching returns a random string that fits the expression, assertions aside.
func (m maker) matching(re *syntax.Regexp) string {
	least, most := re.Min, re.Max
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 && m.IntN(2) == 0 {
			return strings.Map(unicode.ToLower, string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for _, r := range "\t\n !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~é" + alphanumeric {
				if re.Rune[i] <= r && r <= re.Rune[i+1] {
					members = append(members, r)
				}
			}
		}
		return string(members[m.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return m.of(alphanumeric+"  .-", 1)
	case syntax.OpAlternate:
		return m.matching(re.Sub[m.IntN(len(re.Sub))])
	case syntax.OpStar:
		least, most = 0, 12
	case syntax.OpPlus:
		least, most = 1, 12
	case syntax.OpQuest:
		least, most = 0, 1
	case syntax.OpRepeat:
		if most < 0 {
			most = least + 40
		}
	default:
		least, most = 1, 1
	}
	// The limits are where a window would be too small.
	var b strings.Builder
	for range []int{least, most, least + m.IntN(most-least+1)}[m.IntN(3)] {
		for _, sub := range re.Sub {
			b.WriteString(m.matching(sub))
		}
	}
	return b.String()
}

func parsed(t rapid.TB, expression string) *syntax.Regexp {
	t.Helper()
	re, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	return re
}

func newScanner(t rapid.TB, o Options) *Scanner {
	t.Helper()
	s, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// rulesIn returns the rule of each match, separated by spaces.
func rulesIn(s *Scanner, path, content string) string {
	var ids []string
	for _, m := range s.Scan(Input{Path: path, Content: []byte(content)}).Matches {
		ids = append(ids, m.Rule)
	}
	return strings.Join(ids, " ")
}
