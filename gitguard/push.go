package gitguard

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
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
// Each ref is judged by its own scanner configuration, as if the refs were pushed in turn.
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
	had, err := s.remoteHas(updates)
	if err != nil {
		return finding.Report{}, err
	}
	groups, err := s.byScannerConfig(updates)
	if err != nil {
		return finding.Report{}, err
	}
	var pushed []string
	var changes []*Change
	for _, group := range groups {
		s.Changes, s.Tip = nil, ""
		tips, err := s.addUpdates(ctx, group, slices.Concat(had, pushed), known)
		if err == nil && len(s.Changes) > 0 {
			_, err = s.run(ctx, s.At(s.Tip), checks)
		}
		if err != nil {
			return finding.Report{}, err
		}
		pushed, changes = append(pushed, tips...), append(changes, s.Changes...)
	}
	s.Changes = changes
	err = s.allowForPublished(ctx, pushed)
	return s.Report, err
}

// byScannerConfig groups the refs whose gitleaks files are the same.
func (s *Subject) byScannerConfig(updates []Update) ([][]Update, error) {
	var groups [][]Update
	position := map[[2]string]int{}
	for _, update := range updates {
		if update.New.Absent() {
			continue
		}
		var files [2]string
		for i, name := range []string{".gitleaks.toml", ".gitleaksignore"} {
			content, err := readFile(s.At(update.New)).optional(name)
			if err != nil {
				return nil, err
			}
			files[i] = string(content)
		}
		if _, seen := position[files]; !seen {
			position[files], groups = len(groups), append(groups, nil)
		}
		groups[position[files]] = append(groups[position[files]], update)
	}
	return groups, nil
}

// allowForPublished revises the findings in commits that another remote has. Those
// are past rewording, and the remote of a fork may well have them unbeknown to this clone.
func (s *Subject) allowForPublished(ctx context.Context, tips []string) error {
	if len(s.Report.Findings) == 0 || len(tips) == 0 {
		return nil
	}
	commits, err := s.Repo.Commits(ctx, tips, "--not", "--remotes")
	published := map[git.ID]bool{}
	for _, c := range s.Changes {
		published[c.ID] = c.ID != "" && !c.isTag
	}
	for _, commit := range commits {
		delete(published, commit.ID)
	}
	var kept []finding.Finding
	for _, f := range s.Report.Findings {
		if published[git.ID(f.Commit)] {
			if f.Check == "message" {
				continue
			}
			f.Remedy = "Another remote has this commit. If this one has it too, as a fork does, fetch from it and push again.\n" + f.Remedy
		}
		kept = append(kept, f)
	}
	s.Report.Findings = kept
	return err
}

// checkIncoming checks a push on the server, by the policy of the default branch.
func checkIncoming(ctx context.Context, w *workspace.Workspace, updates []Update) (finding.Report, error) {
	s, err := newSubject(ctx, w, Receiving)
	if err != nil {
		return finding.Report{}, err
	}
	defer s.close()
	if s.Base, err = s.Repo.Resolve(ctx, "HEAD"); err != nil {
		return finding.Report{}, err
	}
	if _, err := s.addUpdates(ctx, updates, nil, []string{"--not", "--all"}); err != nil || len(s.Changes) == 0 {
		return s.Report, err
	}
	if err := s.enforceBase(); err != nil {
		return finding.Report{}, err
	}
	return s.run(ctx, s.At(s.Base), checks)
}

// remoteHas returns the commits that the refs had, as far as this clone has them too.
func (s *Subject) remoteHas(updates []Update) ([]string, error) {
	var had []string
	for _, update := range updates {
		if update.Old.Absent() {
			continue
		}
		// Before a forced push, the remote's commit may never have been fetched.
		if _, err := s.Objects.Read(string(update.Old) + "^{commit}"); err == nil {
			had = append(had, string(update.Old))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return had, nil
}

// addUpdates adds what the refs reach and the excluded commits do not, and returns the refs' commits.
func (s *Subject) addUpdates(ctx context.Context, updates []Update, excluded, options []string) (tips []string, err error) {
	for _, update := range updates {
		if update.New.Absent() {
			continue
		}
		commit, err := s.peel(ctx, update.Ref, update.New)
		if err != nil {
			return nil, err
		}
		if commit != "" {
			tips, s.Tip = append(tips, string(commit)), commit
		}
	}
	if len(tips) == 0 {
		return nil, nil
	}
	revisions := slices.Clone(tips)
	for _, commit := range excluded {
		revisions = append(revisions, "^"+commit)
	}
	return tips, s.addCommits(ctx, revisions, options...)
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
