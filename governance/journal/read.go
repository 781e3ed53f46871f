package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"guild/governance/store"
)

// Filter selects entries. Its zero value selects all of them.
type Filter struct {
	Kinds             []Kind
	Check, Rule, Host string
	// Session is a session key or the start of one.
	Session string
	Since   time.Time
	// Last keeps only that many of the newest.
	Last int
}

func (f Filter) matches(e Entry) bool {
	is := func(want, got string) bool { return want == "" || strings.EqualFold(want, got) }
	return (len(f.Kinds) == 0 || slices.Contains(f.Kinds, e.Kind)) &&
		is(f.Check, e.Check) && (is(f.Rule, e.Rule) || is(f.Rule, e.Check+"/"+e.Rule)) && is(f.Host, e.Host) &&
		strings.HasPrefix(e.Session, f.Session) && !e.Time.Before(f.Since)
}

// Selection is the entries that a filter matched, oldest first.
type Selection struct {
	Entries []Entry
	// Earlier counts the matches that Filter.Last left out.
	Earlier int
	// Unreadable counts the lines that are damaged or that a later guild wrote.
	Unreadable int
}

// Read returns the matching entries. A journal that was never written is empty.
func (j Journal) Read(filter Filter) (Selection, error) {
	content, err := j.content()
	if err != nil {
		return Selection{}, err
	}
	var selection Selection
	for _, file := range content {
		selection.add(file, filter)
	}
	if filter.Last > 0 {
		selection.Earlier = max(0, len(selection.Entries)-filter.Last)
		selection.Entries = selection.Entries[selection.Earlier:]
	}
	return selection, nil
}

// content holds the lock only while it copies, so that a reader keeps no hook waiting.
func (j Journal) content() ([][]byte, error) {
	if unlock, err := store.Lock(j.dir); err == nil {
		defer unlock()
	}
	var files [][]byte
	for _, name := range []string{previousFile, currentFile} {
		content, err := store.Read(j.path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		files = append(files, content)
	}
	return files, nil
}

func (s *Selection) add(content []byte, filter Filter) {
	for text := range bytes.Lines(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		var stored line
		switch {
		case len(bytes.TrimSpace(text)) == 0:
		case json.Unmarshal(text, &stored) != nil || stored.Version != store.Version:
			s.Unreadable++
		case filter.matches(stored.Entry):
			s.Entries = append(s.Entries, stored.Entry)
		}
	}
}
