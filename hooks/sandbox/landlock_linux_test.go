package sandbox

import (
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func TestAllButCoversExactlyTheRest(t *testing.T) {
	root := t.TempDir()
	var files, places []string
	for _, name := range []string{"a/x", "a/b/x", "a/b/y", "a/bb/x", "c/x"} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || os.WriteFile(file, nil, 0o644) != nil {
			t.Fatal("cannot make", file)
		}
		files, places = append(files, file), append(places, file, filepath.Dir(file))
	}
	rapid.Check(t, func(t *rapid.T) {
		hidden := rapid.SliceOfN(rapid.SampledFrom(places), 0, 3).Draw(t, "hidden")
		readable := allBut(root, hidden)
		for _, file := range files {
			if (overlap(file, readable) == "") == (overlap(file, hidden) == "") {
				t.Fatalf("%s: readable %v, hidden %v", file, readable, hidden)
			}
		}
	})
}
