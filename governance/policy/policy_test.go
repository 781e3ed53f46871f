package policy

import (
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

func readOne(file, content string) Declared {
	return Read(func(path string) ([]byte, error) {
		if path != ".guild/"+file {
			return nil, fs.ErrNotExist
		}
		return []byte(content), nil
	})
}

// valueOf draws a valid value, from few enough items that two draws overlap.
func valueOf(t *rapid.T, key *Key) Value {
	switch {
	case key.Kind == Choice:
		return Value{rapid.SampledFrom(key.Choices).Draw(t, key.Name)}
	case key.Kind == Switch:
		return Value{strconv.FormatBool(rapid.Bool().Draw(t, key.Name))}
	case key.IsNumber():
		return Value{strconv.Itoa(rapid.IntRange(key.Min, key.Max).Draw(t, key.Name))}
	}
	items := slices.DeleteFunc([]string{"a", "b c", "!a", "*.x", "true", "1.2.0", "# no", "k: v", "- x", "é\"'", "r:0123456789abcdef", "null"},
		func(item string) bool { _, err := key.Parse(item); return err != nil })
	most := 1
	if key.IsList() {
		most = 4
	}
	if len(items) == 0 {
		return key.Default
	}
	return rapid.SliceOfNDistinct(rapid.SampledFrom(items), 0, most, rapid.ID).Draw(t, key.Name)
}

func valuesOf(t *rapid.T) Values {
	values := Values{}
	for _, key := range Keys() {
		if rapid.Bool().Draw(t, "set") {
			values[key.Name] = valueOf(t, key)
		}
	}
	return values
}

func TestNothingLoosensUntilItIsTrusted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		declared, trusted := valuesOf(t), valuesOf(t)
		inForce := InForce(declared, trusted)
		if loosened := Loosening(Compare(trusted, inForce)); len(loosened) > 0 {
			t.Fatalf("in force without trust: %v", loosened)
		}
		for _, change := range Compare(trusted, declared) {
			key, _ := Lookup(change.Key)
			if change.Direction == Tightens && change.To != "" && !slices.Contains(inForce.Of(key), change.To) {
				t.Fatalf("tightening is not in force: %s", change.Summary)
			}
		}
		if changes := Compare(declared, InForce(declared, declared)); len(changes) > 0 {
			t.Fatalf("a trusted policy is not wholly in force: %v", changes)
		}
	})
}

func TestWhatIsSetIsWhatIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom(Files).Draw(t, "file")
		keys := slices.DeleteFunc(slices.Clone(Keys()), func(key *Key) bool { in, _ := key.Location(); return in != file || key.Machine })
		content, want := Template(file), Values{}
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			key := rapid.SampledFrom(keys).Draw(t, "key")
			want[key.Name] = valueOf(t, key)
			var err error
			if content, err = Set(file, content, key, want[key.Name]); err != nil {
				t.Fatal(err)
			}
		}
		got := readOne(file, string(content))
		if changes := Compare(want, got.Values); len(changes)+len(got.Problems) > 0 {
			t.Fatalf("%v %v in\n%s", changes, got.Problems, content)
		}
		for line := range strings.Lines(string(Template(file))) {
			if strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(string(content), line) {
				t.Fatalf("lost the comment %q in\n%s", line, content)
			}
		}
	})
}

func TestTemplatesSayTheDefaults(t *testing.T) {
	for _, file := range Files {
		got := readOne(file, string(Template(file)))
		if changes := Compare(Values{}, got.Values); len(changes)+len(got.Problems) > 0 {
			t.Errorf("%s: %v %v", file, changes, got.Problems)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := Values{"tier": {"read"}, "gate.deny": {"npm publish"}}
	for name, content := range map[string]string{
		"plain":       "version: 1\ntier: read\ngate:\n  deny: [npm publish]\n",
		"CRLF, BOM":   "\ufeffversion: 1\r\ntier: read\r\n\r\ngate:\r\n  deny:\r\n    - npm publish\r\n",
		"letter case": "Version: 1\nTier: READ\nGate:\n  Deny: [npm publish]\n",
		"flat, bare":  "---\ntier: 'read'\ngate.deny: npm publish\n---\n",
	} {
		got := readOne(ConfigFile, content)
		if diff := cmp.Diff(want, got.Values); diff != "" || len(got.Problems) > 0 {
			t.Errorf("%s: %s %v", name, diff, got.Problems)
		}
	}
}

func TestFaultsFallToTheSafeSide(t *testing.T) {
	for _, c := range []struct {
		content, key string
		want         Value
		message      string
	}{
		{"tier: sandbx", "tier", Value{"read"}, ":1: tier must be one of"},
		{"tier: [full]", "tier", Value{"read"}, "plain text"},
		{"tier: read\ntier: full", "tier", Value{"read"}, ":2: tier is set twice"},
		{"network: open", "network.mode", Value{"none"}, "is a section"},
		{"commit: {message: {require_body: maybe}}", "commit.message.require_body", Value{"true"}, "true or false"},
		{"gate:\n  allowed_programs: {a: b}", "gate.allowed_programs", nil, ":2: "},
		{"gate:\n  protected_paths:\n    - a\n    - !b\n", "gate.protected_paths", Value{"a"}, ":4: gate.protected_paths: put quotes"},
		{"tier: full\n---\ntier: read", "tier", nil, "goes on after"},
	} {
		got := readOne(ConfigFile, c.content)
		if diff := cmp.Diff(c.want, got.Values[c.key], cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%q: %s", c.content, diff)
		}
		if err := got.Err(); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: error %v lacks %q", c.content, err, c.message)
		}
	}
}

func FuzzReadAndSet(f *testing.F) {
	f.Add(string(Template(ConfigFile)))
	f.Add("gate: &g {deny: [a]}\nnetwork: *g\ntier: !!binary x\n")
	f.Add("# only a comment")
	key, _ := Lookup("gate.deny")
	f.Fuzz(func(t *testing.T, content string) {
		before := readOne(ConfigFile, content)
		before.Values.Resolve()
		edited, err := Set(ConfigFile, []byte(content), key, Value{"x y"})
		if err != nil || len(before.Problems) > 0 {
			return
		}
		before.Values[key.Name] = Value{"x y"}
		after := readOne(ConfigFile, string(edited))
		if changes := Compare(before.Values, after.Values); len(changes)+len(after.Problems) > 0 {
			t.Fatalf("%q became %q: %v %v", content, edited, changes, after.Problems)
		}
	})
}
