package lane

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"guild/governance/project"
	"guild/governance/session"
)

var (
	now      = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	words    = []string{"a", "b", "*"}
	patterns = []string{"*", "src/", "*.go", "!src/gen/", "!*.go", "docs/**", "!/src/*/x"}
	files    = []string{"a.go", "src", "src/a.go", "src/gen", "src/gen/x", "docs", "docs/a.md"}
)

func drawLane(t *rapid.T, name, parent string) Lane {
	some := func(from []string) []string { return rapid.SliceOfN(rapid.SampledFrom(from), 0, 3).Draw(t, "items") }
	l := Lane{Name: name, Parent: parent, Tools: some(words), Paths: some(patterns), Network: some(words), Secrets: some(words), Delegates: some(words)}
	l.Calls = rapid.Ptr(rapid.IntRange(0, 3), true).Draw(t, "calls")
	if hours := rapid.Ptr(rapid.IntRange(-2, 2), true).Draw(t, "expiry"); hours != nil {
		l.Expires = new(now.Add(time.Duration(*hours) * time.Hour))
	}
	return l
}

func everyNeed() []Need {
	needs := []Need{AnyPath, AnyHost, Path("", true), Current(now), Current(now.Add(time.Hour))}
	for i, word := range words {
		is := func(item string) bool { return item == word }
		needs = append(needs, Tool(is), Host(is), Secret(word), Delegate(word), withinBudget(map[string]int{"l0": i, "l1": i, "l2": i, "l3": i}))
	}
	for _, name := range files {
		needs = append(needs, Path(name, false), Path(name, true))
	}
	return needs
}

func TestChildOnlyNarrows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lanes, parent := map[string]Lane{}, ""
		read := func(name string) (Lane, error) { return lanes[name], nil }
		for depth := range 4 {
			name := fmt.Sprint("l", depth)
			lanes[name] = drawLane(t, name, parent)
			wide, _ := chain([]string{parent}, read)
			narrow, err := chain([]string{name}, read)
			if err != nil {
				t.Fatal(err)
			}
			for i, need := range everyNeed() {
				if got, want := narrow.Lacks(need) == "", wide.Lacks(need) == "" && need(lanes[name]); got != want {
					t.Fatalf("need %d: the child permits it: %v, its parent and its own file both do: %v", i, got, want)
				}
			}
			parent = name
		}
	})
}

func TestFolderIsPermittedOnlyWithAllItHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := drawLane(t, "l", "")
		for _, folder := range []string{"", "src", "src/gen", "docs"} {
			for _, file := range []string{"a.go", "src/a.go", "src/gen/x", "docs/a.md"} {
				if (folder == "" || strings.HasPrefix(file, folder+"/")) && Path(folder, true)(l) && !Path(file, false)(l) {
					t.Fatalf("%v permits the folder %q but not %s", l.Paths, folder, file)
				}
			}
		}
	})
}

func TestBudgetIsSharedWithAncestorsAndExactUnderLoad(t *testing.T) {
	s := session.Of(project.Project{CommonDir: t.TempDir()}, "key")
	parent := Lane{Name: "parent", Calls: new(7)}
	var granted atomic.Int32
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			exhausted, err := Mandate{{Name: fmt.Sprint("child", i%2), Calls: new(100)}, parent}.Spend(s)
			if err != nil {
				t.Error(err)
			} else if exhausted == "" {
				granted.Add(1)
			}
		})
	}
	if calls.Wait(); granted.Load() != 7 {
		t.Errorf("%d calls were granted", granted.Load())
	}
}

func TestCycleIsAnError(t *testing.T) {
	parents := map[string]string{"a": "b", "b": "c", "c": "b"}
	if _, err := chain([]string{"a"}, func(name string) (Lane, error) { return Lane{Name: name, Parent: parents[name]}, nil }); err == nil {
		t.Error("no error")
	}
}

func TestPinCoversGrantsAndNotLayout(t *testing.T) {
	pin := func(text string) string {
		l, err := Parse("a", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return l.Pin()
	}
	const base = "version: 1\ntools: [Read]\n"
	if pin(base) != pin("\ufeff# note\r\nversion: 1\r\n\r\nDescription: x\r\nTools:\r\n  - Read\r\npaths: []\r\n") {
		t.Error("layout changed the pin")
	}
	pins := []string{pin(base)}
	for _, more := range []string{"parent: b", "paths: [x]", "network: [x]", "secrets: [x]", "delegates: [x]", "expires: 2030-01-31", "calls: 0"} {
		if slices.Contains(pins, pin(base+more)) {
			t.Errorf("%s left the pin unchanged", more)
		}
		pins = append(pins, pin(base+more))
	}
}

func TestDamagedLanes(t *testing.T) {
	for text, want := range map[string]string{
		"expirse: 2030-01-31": "a.yaml:1: unknown key", "tools: [Bash(go]": "Tool(pattern)", "calls: -1": "negative", "calls: many": "many",
		"paths: [../x]": "paths:", "parent: ../x": "parent:", "expires: soon": "soon", "version: 2": "upgrade", "calls: 1\nCalls: 9": "already defined",
	} {
		if _, err := Parse("a", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version: 1\ntools: [Read, Bash(go test *)]\npaths: ['*', '!a/']\nexpires: 2030-01-31T10:00:00+02:00\ncalls: 3\n")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("a", []byte(text))
		if err != nil {
			return
		}
		wider := l
		if wider.Tools = append(slices.Clone(l.Tools), "Bash"); wider.Pin() == l.Pin() {
			t.Errorf("a further tool leaves the pin of %q unchanged", text)
		}
		Path("src/a", true)(l)
	})
}
