// Package session keeps small facts about one agent session between hook calls.
//
// Each package declares its own typed Record, which is a file in the session's
// folder. Reading one that was never written costs a single failed stat.
// Records are not scrubbed, so they hold flags, counts and hashes, never an
// agent's text. Sessions that have gone unwritten for a month are removed.
package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"guild/governance/project"
	"guild/governance/store"
)

const (
	folder   = "sessions"
	lifetime = 30 * 24 * time.Hour
)

// Session is the state of one agent session.
type Session struct{ dir string }

// Of returns a session's state in a clone. key is an actor.SessionKey; calls without one share a session.
func Of(p project.Project, key string) Session { return in(p.State(), key) }

// OnMachine returns a session's state under guild's machine home, for what must be found without knowing the project.
func OnMachine(home, key string) Session { return in(home, key) }

func in(parent, key string) Session {
	return Session{dir: filepath.Join(parent, folder, cmp.Or(key, "unknown"))}
}

// Record is one kind of fact, stored as JSON under its name:
//
//	const exposure session.Record[Exposure] = "exposure"
type Record[T any] string

type document[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// Load returns the record, or the zero value if it was never written.
func (r Record[T]) Load(s Session) (T, error) {
	content, err := store.Read(r.path(s))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return *new(T), err
	}
	return r.decode(s, content)
}

// Update changes the record while no other guild process can. An unchanged record is not written.
// change must not update another record of the same session.
func (r Record[T]) Update(s Session, change func(*T)) error {
	if _, err := os.Lstat(s.dir); err != nil {
		sweep(filepath.Dir(s.dir))
	}
	return store.File{Path: r.path(s), Mode: store.Private}.Update(func(old []byte) ([]byte, error) {
		value, err := r.decode(s, old)
		if err != nil {
			return nil, err
		}
		change(&value)
		return json.Marshal(document[T]{Version: store.Version, Value: value})
	})
}

// Clear forgets the record, even a damaged one.
func (r Record[T]) Clear(s Session) error {
	if err := os.Remove(r.path(s)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (r Record[T]) decode(s Session, content []byte) (T, error) {
	var stored document[T]
	if content == nil {
		return stored.Value, nil
	}
	err := json.Unmarshal(content, &stored)
	switch {
	case stored.Version > store.Version:
		return *new(T), store.NewerError{Name: r.path(s), Version: stored.Version}
	case err != nil || stored.Version < 1:
		return *new(T), fmt.Errorf("%s is damaged; start a new agent session, or have a person delete the file", r.path(s))
	}
	return stored.Value, nil
}

func (r Record[T]) path(s Session) string { return filepath.Join(s.dir, string(r)+".json") }

// Keys lists the sessions that have state in a clone.
func Keys(p project.Project) []string {
	entries, _ := os.ReadDir(p.State(folder))
	keys := make([]string, len(entries))
	for i, entry := range entries {
		keys[i] = entry.Name()
	}
	return keys
}

// sweep runs once for each new session.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}
