package store_test

import (
	"fmt"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"guild/governance/store"
)

func TestCostlyYAMLIsRefused(t *testing.T) {
	repeat := func(count int, line func(int) string) string {
		var text strings.Builder
		for i := range count {
			text.WriteString(line(i))
		}
		return text.String()
	}
	key := func(i int) string { return fmt.Sprintf("k%d: 1\n", i) }
	alias := func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i) }
	for want, body := range map[string]string{
		"separators": "a: [" + strings.Repeat("a,", 1_000_000) + "]",
		"5000 keys":  repeat(5000, key),
		"aliasing":   "a0: &a0 x\n" + repeat(40, alias),
		"max depth":  "a: " + strings.Repeat("[", 20_000),
	} {
		content := []byte("version: 1\n" + body)
		for _, err := range []error{store.Decode("file", content, new(any)), store.Unmarshal(content, new(any))} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
	if _, err := store.Parse("file", []byte(repeat(5000, key))); err != nil {
		t.Errorf("a file at the limit is refused: %v", err)
	}
}

func FuzzEditKeepsADocumentReadable(f *testing.F) {
	f.Add([]byte("# Ours\nversion: 1\n\npaths:\n  - a\n\n  # why\n  - b\ntext: |\n  one\n\n  two\n"))
	f.Add([]byte("\ufeffa: &x {b: [1, 2]}\r\nc: *x\r\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		edited, err := store.Edit("file", content, func(*yaml.Node) error { return nil })
		if err != nil {
			return
		}
		if root, err := store.Parse("file", edited); err != nil || store.Child(root, "version") == nil {
			t.Errorf("the edit gives %q: %v", edited, err)
		}
	})
}
