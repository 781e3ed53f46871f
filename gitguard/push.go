package gitguard

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"

	"guild/governance/finding"
	"guild/governance/git"
	"guild/registry/workspace"
)

// Update is one ref that a push moves. Old is absent for a new ref, and New for a deletion.
type Update struct {
	Ref      string
	Old, New git.ID
}

// Outgoing checks everything that a push would give a remote which it does not have yet.
func Outgoing(ctx context.Context, w *workspace.Workspace, remote string, updates []Update) (finding.Report, error) {
	s, err := newSubject(ctx, w, Pushing)
	if err != nil {
		return finding.Report{}, err
	}
	defer s.close()
	// A push to a URL has no remote-tracking refs, and a URL must not be read as a pattern.
	var known []string
	if remote != "" && !strings.ContainsAny(remote, `*?[\:`) {
		known = []string{"--not", "--remotes=" + remote + "/*"}
	}
	if err := s.addUpdates(ctx, updates, known); err != nil || len(s.Changes) == 0 {
		return s.Report, err
	}
	return s.run(ctx, s.At(s.Tip), checks)
}

// Incoming checks a push on the server, by the policy of the default branch.
func Incoming(ctx context.Context, w *workspace.Workspace, updates []Update) (finding.Report, error) {
	s, err := newSubject(ctx, w, Receiving)
	if err != nil {
		return finding.Report{}, err
	}
	defer s.close()
	if s.Base, err = s.Repo.Resolve(ctx, "HEAD"); err != nil {
		return finding.Report{}, err
	}
	if err := s.addUpdates(ctx, updates, []string{"--not", "--all"}); err != nil || len(s.Changes) == 0 {
		return s.Report, err
	}
	if err := s.enforceBase(); err != nil {
		return finding.Report{}, err
	}
	return s.run(ctx, s.At(s.Base), checks)
}

func (s *Subject) addUpdates(ctx context.Context, updates []Update, known []string) error {
	var revisions []string
	for _, update := range updates {
		if update.New.Absent() {
			continue
		}
		commit, err := s.peel(ctx, update.Ref, update.New)
		if err != nil {
			return err
		}
		if commit != "" {
			revisions, s.Tip = append(revisions, string(commit)), commit
		}
		if update.Old.Absent() {
			continue
		}
		// Before a forced push, the remote's commit may never have been fetched.
		if _, err := s.Objects.Read(string(update.Old) + "^{commit}"); err == nil {
			revisions = append(revisions, "^"+string(update.Old))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if s.Tip == "" {
		return nil
	}
	return s.addCommits(ctx, revisions, known...)
}

// peel follows a ref to its commit. What else it passes through or ends in, a
// tag's message, a tree or a blob, becomes a change of its own.
func (s *Subject) peel(ctx context.Context, ref string, id git.ID) (git.ID, error) {
	object, err := s.Objects.ReadInto(string(id), nil)
	if err != nil {
		return "", err
	}
	var differences []git.Difference
	switch object.Type {
	case "commit":
		return id, nil
	case "tag":
		headers, message, _ := bytes.Cut(object.Content, []byte("\n\n"))
		s.Changes = append(s.Changes, &Change{Commit: git.Commit{ID: id, Message: string(message)}, HasMessage: true, isTag: true})
		target, _, _ := strings.Cut(strings.TrimPrefix(string(headers), "object "), "\n")
		return s.peel(ctx, ref, git.ID(target))
	case "tree":
		empty, err := s.Repo.EmptyTree(ctx)
		if err != nil {
			return "", err
		}
		if differences, err = s.Repo.DiffTrees(ctx, empty, id); err != nil {
			return "", err
		}
	default:
		differences = []git.Difference{{Path: ref, Blob: id}}
	}
	s.Changes = append(s.Changes, newChange(git.Commit{}, differences))
	return "", nil
}
