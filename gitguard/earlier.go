package gitguard

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"guild/governance/git"
	"guild/governance/secrets"
)

// version is the content of a path on one side of a change.
type version struct {
	path    string
	content []byte
}

// finder returns which of some keys a version holds.
type finder func(v version, keys []string) []string

// keepNew narrows the keys found in each file to those that the change brings
// in: the file's parents lacked them, and no other file gave them up. Only this
// reads the parents' blobs, so a clean change never does.
func (s *Subject) keepNew(ctx context.Context, c *Change, found map[*File][]string, holds finder) error {
	source := &source{Subject: s, objects: s.Objects}
	held := func(path string, blobs []git.ID, keys []string) ([]string, error) {
		var all []string
		for _, blob := range blobs {
			content, err := source.read(path, blob)
			if err != nil && !errors.As(err, new(unreadableError)) && !errors.As(err, new(git.TooLargeError)) {
				return nil, err
			}
			all = append(all, holds(version{path, content}, keys)...)
		}
		return all, nil
	}
	var unexplained []string
	for f, keys := range found {
		kept, err := held(f.Path, f.Before, keys)
		if err != nil {
			return err
		}
		found[f] = without(keys, kept)
		unexplained = append(unexplained, found[f]...)
	}
	if len(unexplained) == 0 {
		return nil
	}
	return s.dropMoved(ctx, c, found, unexplained, held)
}

// holder returns which of some keys any of a path's blobs hold.
type holder func(path string, blobs []git.ID, keys []string) ([]string, error)

func (s *Subject) dropMoved(ctx context.Context, c *Change, found map[*File][]string, unexplained []string, held holder) error {
	replaced, err := s.replacedBy(ctx, c)
	if err != nil {
		return err
	}
	// What leaves a lock file or a vendor folder for an ordinary file is being looked at for the first time.
	var moved, movedFromWatched []string
	for _, other := range replaced {
		had, err := held(other.Path, other.Before, unexplained)
		var still []string
		if err == nil && len(had) > 0 && other.HasContent() {
			still, err = held(other.Path, []git.ID{other.Blob}, had)
		}
		if err != nil {
			return err
		}
		given := without(had, still)
		if moved = append(moved, given...); len(given) > 0 && !s.scanner.Unwatched(other.Path) {
			movedFromWatched = append(movedFromWatched, given...)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	for f, keys := range found {
		if s.scanner.Unwatched(f.Path) {
			found[f] = without(keys, moved)
		} else {
			found[f] = without(keys, movedFromWatched)
		}
	}
	return nil
}

func without(keys, dropped []string) []string {
	drop := make(map[string]bool, len(dropped))
	for _, key := range dropped {
		drop[key] = true
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return drop[key] })
}

func within(keys, kept []string) []string { return without(keys, without(keys, kept)) }

// secretKey ignores white space, so that a re-indented key or new line endings bring nothing in.
func secretKey(match secrets.Match) string { return strings.Join(strings.Fields(match.Secret), "") }

// fewKeys is how many searches of a blob cost less than a scan of it.
const fewKeys = 32

// secretsIn is the finder for secrets. A plain search also sees a value that a
// comment or an ignore entry excused; the scan sees encoded and multi-line ones.
func (s *Subject) secretsIn(v version, keys []string) []string {
	var held []string
	if len(keys) <= fewKeys {
		text := secrets.Text(v.content)
		for _, key := range keys {
			if bytes.Contains(text, []byte(key)) {
				held = append(held, key)
			}
		}
	}
	if len(held) == len(keys) {
		return held
	}
	var scanned []string
	for _, match := range s.scanner.Scan(secrets.Input{Path: v.path, Content: v.content}).Matches {
		scanned = append(scanned, secretKey(match))
	}
	return append(held, within(keys, scanned)...)
}
