package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"

	"gopkg.in/yaml.v3"
)

type note struct {
	Text  string `yaml:"text"`
	Count int    `yaml:"count"`
}

func content(t *testing.T, path string) string {
	t.Helper()
	bytes, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(bytes)
}

func TestParallelUpdatesLoseNothing(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "new", "count"), Mode: Private, Volatile: true}
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() {
			err := file.Update(func(old []byte) ([]byte, error) {
				count, _ := strconv.Atoi(string(old))
				return []byte(strconv.Itoa(count + 1)), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got := content(t, file.Path); got != "50" {
		t.Errorf("count is %s", got)
	}
}

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "file"), Mode: Shared}
	if err := file.Write([]byte("old")); err != nil {
		t.Fatal(err)
	}
	err := file.Copy(io.MultiReader(strings.NewReader("half"), iotest.ErrReader(syscall.ENOSPC)))
	entries, _ := os.ReadDir(filepath.Dir(file.Path))
	if !errors.Is(err, syscall.ENOSPC) || content(t, file.Path) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %q, folder %v", err, content(t, file.Path), entries)
	}
}

func TestSaveScrubsValuesOrWritesNothing(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "note.yaml"), Mode: Shared}
	file.Scrub = func(text string) (string, error) { return strings.ReplaceAll(text, "text", "[GONE]"), nil }
	var loaded note
	if err := errors.Join(file.Save(note{Text: "text: here", Count: 2}), Load(file.Path, &loaded)); err != nil {
		t.Fatal(err)
	}
	if loaded != (note{Text: "[GONE]: here", Count: 2}) {
		t.Errorf("loaded %+v", loaded)
	}
	saved := content(t, file.Path)
	file.Scrub = func(text string) (string, error) { return text, errors.New("no redactor") }
	if err := file.Save(note{Text: "other"}); !errors.As(err, new(ScrubError)) || content(t, file.Path) != saved {
		t.Errorf("error %v, content %q", err, content(t, file.Path))
	}
}

func TestANewerDocumentIsRefusedAndLeftAlone(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "note.yaml"), Mode: Shared}
	const newer = "version: 2\ntext: [a]\n"
	if err := file.Write([]byte(newer)); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{Load(file.Path, &note{}), file.Save(note{})} {
		if !errors.As(err, new(NewerError)) || !strings.Contains(err.Error(), "note.yaml") {
			t.Errorf("error %v", err)
		}
	}
	if content(t, file.Path) != newer {
		t.Error("the file changed")
	}
}

func TestEditKeepsWhatAPersonWrote(t *testing.T) {
	for before, want := range map[string]string{
		"version: 1\r\n\r\n# why\r\na: 1 # note\r\n": "version: 1\r\n\r\n# why\r\na: 1 # note\r\nb: x\r\n",
		"# Only a comment.\n":                        "# Only a comment.\n\nversion: 1\nb: x\n",
		"version: 1\na: |\n  one\n\n  two\n":         "version: 1\na: |\n  one\n\n  two\nb: x\n",
	} {
		got, err := Edit("file", []byte(before), func(root *yaml.Node) error {
			root.Content = append(root.Content, Text("b"), Text("x"))
			return nil
		})
		if err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestReadRefusesWhatIsNoDocument(t *testing.T) {
	large := filepath.Join(t.TempDir(), "large")
	if err := errors.Join(os.WriteFile(large, nil, 0o600), os.Truncate(large, MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{large: "larger than the limit", os.DevNull: "not a regular file"} {
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v lacks %q", path, err, want)
		}
	}
}
