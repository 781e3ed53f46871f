package localenv

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"guild/governance/finding"
	"guild/governance/project"
	"guild/governance/store"
)

// Checkpointed is the result of Checkpoint.
type Checkpointed struct {
	Version int               `json:"version"`
	Folder  string            `json:"folder"`
	Paths   []string          `json:"paths"`
	Skipped []finding.Skipped `json:"skipped"`
}

// Restored is the result of Restore.
type Restored struct {
	Version int            `json:"version"`
	Files   []RestoredFile `json:"files"`
}

// RestoredFile is one file that came back.
type RestoredFile struct {
	Path string `json:"path"`
	// Displaced is where the different content that was at Path has been kept.
	Displaced string `json:"displaced,omitempty"`
}

func (r Registry) checkpoints(home, cloneKey string) string {
	return filepath.Join(home, "checkpoints", cloneKey, r.project.WorktreeKey())
}

// formerKeys is a folder that moves with the clone, and names each CloneKey under which it made a checkpoint.
func (r Registry) formerKeys() string { return r.project.State("local-env", "checkpoint-keys") }

// lastCheckpoint returns the newest folder of copies that holds a path, from here or before the clone was moved.
func (r Registry) lastCheckpoint(home, name string) string {
	keys := []string{r.project.CloneKey()}
	former, _ := os.ReadDir(r.formerKeys()) // a fresh clone has none
	slices.SortFunc(former, func(a, b fs.DirEntry) int { return modified(b).Compare(modified(a)) })
	for _, entry := range former {
		keys = append(keys, entry.Name())
	}
	for _, key := range keys {
		latest := filepath.Join(r.checkpoints(home, key), "latest")
		if _, err := os.Stat(filepath.Join(latest, name)); !isAbsent(err) {
			return latest
		}
	}
	return ""
}

func modified(entry fs.DirEntry) time.Time {
	info, err := entry.Info()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Checkpoint copies the registered files into guild's private folder. The copy
// that a changed file replaces is kept too, since the change may be the accident.
func (r Registry) Checkpoint(home string) (Checkpointed, error) {
	result := Checkpointed{Version: 1, Folder: filepath.Join(r.checkpoints(home, r.project.CloneKey()), "latest"), Paths: []string{}, Skipped: []finding.Skipped{}}
	files, err := r.Files()
	if err != nil {
		return result, err
	}
	earlier := r.setAside(home, "earlier")
	for _, name := range files {
		if info, err := os.Stat(r.absolute(name)); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			result.Skipped = append(result.Skipped, finding.Skipped{Path: name, Reason: "it is empty or not a regular file; any earlier copy stays"})
			continue
		}
		if _, err := replaceKeeping(r.absolute(name), filepath.Join(result.Folder, name), filepath.Join(earlier, name)); err != nil {
			return result, err
		}
		result.Paths = append(result.Paths, name)
	}
	key := store.File{Path: filepath.Join(r.formerKeys(), r.project.CloneKey()), Mode: store.Private}
	return result, errors.Join(key.Write(nil), r.Observe())
}

// Restore brings back a file, or every file of a folder, from the last checkpoint.
func (r Registry) Restore(home, name string) (Restored, error) {
	result, latest, displaced := Restored{Version: 1}, r.lastCheckpoint(home, name), r.setAside(home, "displaced")
	if latest == "" {
		return result, fmt.Errorf("there is no checkpoint of %s; copies exist only after `guild local-env --checkpoint`", name)
	}
	err := fs.WalkDir(os.DirFS(latest), name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && store.IsTemporary(path) {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		file := RestoredFile{Path: path}
		// A link stays a link: the file that it leads to is the one to bring back.
		kept, err := replaceKeeping(filepath.Join(latest, path), project.Physical(r.absolute(path)), filepath.Join(displaced, path))
		if kept {
			file.Displaced = filepath.Join(displaced, path)
		}
		result.Files = append(result.Files, file)
		return err
	})
	return result, err
}

func (r Registry) setAside(home, kind string) string {
	return filepath.Join(r.checkpoints(home, r.project.CloneKey()), kind, time.Now().UTC().Format("20060102T150405.000000000Z"))
}

// replaceKeeping copies source over target, after moving any different content of target to keep.
func replaceKeeping(source, target, keep string) (kept bool, err error) {
	wanted, _, err := digest(source)
	if err != nil {
		return false, err
	}
	present, size, err := digest(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return false, err
	case err == nil && present == wanted:
		return false, nil
	case size > 0:
		if err := copyPrivately(target, keep); err != nil {
			return false, err
		}
	}
	return size > 0, copyPrivately(source, target)
}

func digest(path string) (sum string, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), size, err
}

func copyPrivately(source, target string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return store.File{Path: target, Mode: store.Private | info.Mode()&0o100, Unseen: true}.Copy(file)
}
