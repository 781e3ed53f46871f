package hooks

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"guild/governance/store"
	"guild/hooks/effect"
)

// selection is the files that a git command names.
type selection struct {
	// pathspecs are relative to the root.
	pathspecs          []string
	untracked, ignored bool
}

// selection takes everything where the names are not known, since checking more is safe.
func (r *rehearsal) selection(e effect.Effect, untracked, ignored bool) selection {
	s := selection{untracked: untracked, ignored: ignored}
	prefix, _ := r.w.Relative(e.Dir)
	for _, pathspec := range e.Git.Paths {
		switch {
		case !effect.Known(pathspec):
			return selection{pathspecs: []string{":/"}, untracked: untracked, ignored: ignored}
		case strings.HasPrefix(pathspec, ":!") || strings.HasPrefix(pathspec, ":^"):
			pathspec = ":!" + path.Join(prefix, pathspec[2:])
		case strings.HasPrefix(pathspec, ":(") && !strings.Contains(pathspec, "top"):
			magic, name, _ := strings.Cut(pathspec, ")")
			pathspec = magic + ")" + path.Join(prefix, name)
		case !strings.HasPrefix(pathspec, ":") && !filepath.IsAbs(pathspec):
			pathspec = path.Join(prefix, pathspec)
		}
		s.pathspecs = append(s.pathspecs, pathspec)
	}
	if len(s.pathspecs) == 0 {
		s.pathspecs = []string{":/"}
	}
	return s
}

func (r *rehearsal) needIndex() (err error) {
	if r.index == nil {
		r.index, err = newScratchIndex(r.w)
	}
	return err
}

func (r *rehearsal) unstage(ctx context.Context, s selection, remove bool) error {
	if err := r.needIndex(); err != nil {
		return err
	}
	if !remove {
		_, err := r.index.main().Output(ctx, append([]string{"reset", "--quiet", "--"}, s.pathspecs...)...)
		return err
	}
	names, err := listFiles(ctx, r.index.main(), s.pathspecs, "--cached")
	if err != nil {
		return err
	}
	return updateIndex(ctx, r.index.main(), names, "--force-remove", "--stdin")
}

// add stages the selection as it will be by then: from the disk, less what the line deletes, with what it writes.
func (r *rehearsal) add(ctx context.Context, s selection) error {
	if err := r.needIndex(); err != nil {
		return err
	}
	r.stagedAfter = r.opaque
	excludes, err := r.excludes()
	if err != nil {
		return err
	}
	options := []string{"--modified"}
	if s.untracked {
		if options = append(options, "--others"); !s.ignored {
			options = append(options, excludes...)
		}
	}
	changed, err := listFiles(ctx, r.index.main(), s.pathspecs, options...)
	if err != nil {
		return err
	}
	// A name that ends in a slash is a repository of its own.
	changed = slices.DeleteFunc(changed, func(name string) bool { return strings.HasSuffix(name, "/") })
	if err := updateIndex(ctx, r.index.main(), changed, "--add", "--remove", "--replace", "--stdin"); err != nil || len(r.pending) == 0 {
		return err
	}
	tracked, err := listFiles(ctx, r.index.main(), s.pathspecs, "--cached")
	if err != nil {
		return err
	}
	written, err := r.written(ctx, s, tracked, excludes)
	if err != nil {
		return err
	}
	if err := updateIndex(ctx, r.index.main(), slices.DeleteFunc(tracked, func(name string) bool { return !r.deleted(name) }), "--force-remove", "--stdin"); err != nil {
		return err
	}
	for _, name := range written {
		content, known := r.content(name)
		if !known {
			return unforeseenError{"what this line writes to " + name}
		}
		if err := put(ctx, r.index.main(), content, name); err != nil {
			return err
		}
	}
	return nil
}

// excludes is git's ignore rules, with what the line adds to the top .gitignore: the usual way out of a refusal.
func (r *rehearsal) excludes() ([]string, error) {
	const name = ".gitignore"
	options := []string{"--exclude-standard"}
	if !slices.ContainsFunc(r.pending, func(e effect.Effect) bool { return e.Path == filepath.Join(r.w.Root, name) }) {
		return options, nil
	}
	content, _ := r.content(name)
	if onDisk, _ := store.Read(filepath.Join(r.w.Root, name)); !strings.HasPrefix(content, string(onDisk)) {
		return nil, unforeseenError{"which files " + name + " will still ignore"}
	}
	return append(options, "--exclude-from="+filepath.Join(r.index.dir, "ignore")), r.index.write("ignore", content)
}

// deleted reports whether the last thing that the line does to a file is to remove it.
func (r *rehearsal) deleted(name string) bool {
	file := filepath.Join(r.w.Root, name)
	for _, e := range slices.Backward(r.pending) {
		if e.Path == file || e.Recursive && e.Kind != effect.Create && effect.Within(file, e.Path) {
			return e.Kind == effect.Delete
		}
	}
	return false
}

// written returns the files that the line writes and the selection takes. Only
// git knows its pathspecs and ignore rules, so the names go into an index of their own.
func (r *rehearsal) written(ctx context.Context, s selection, tracked, excludes []string) ([]string, error) {
	var names []string
	for _, e := range r.pending {
		name, _ := r.w.Relative(e.Path)
		switch {
		case e.Kind == effect.Delete || e.Kind == effect.Create && (e.Recursive && !e.Downloaded || effect.Exists(e.Path)):
		case e.Path == "" || name == ".":
			return nil, unforeseenError{"which files this line writes"}
		case e.Recursive:
			if slices.ContainsFunc(s.pathspecs, func(pathspec string) bool { return strings.HasPrefix(pathspec, name+"/") }) ||
				slices.ContainsFunc(tracked, func(file string) bool { return strings.HasPrefix(file, name+"/") }) {
				return nil, unforeseenError{"what this line writes to " + name}
			}
			names = append(names, name+"/"+effect.Unknown)
		case !r.deleted(name) && !strings.HasPrefix(name, ".git/"):
			names = append(names, name)
		}
	}
	_ = os.Remove(filepath.Join(r.index.dir, "names"))
	repo := r.index.named("names")
	if err := put(ctx, repo, "", names...); err != nil {
		return nil, err
	}
	chosen, err := listFiles(ctx, repo, s.pathspecs, "--cached")
	if err != nil {
		return nil, err
	}
	ignored, err := listFiles(ctx, repo, nil, append([]string{"--cached", "--ignored"}, excludes...)...)
	return slices.DeleteFunc(chosen, func(name string) bool {
		_, isTracked := slices.BinarySearch(tracked, name)
		return !isTracked && (!s.untracked || !s.ignored && slices.Contains(ignored, name))
	}), err
}

// content returns what a file holds after the line's writes so far, if the line itself tells.
func (r *rehearsal) content(name string) (text string, known bool) {
	file := filepath.Join(r.w.Root, name)
	onDisk, err := store.Read(file)
	if text = string(onDisk); err != nil && effect.Exists(file) || !effect.Known(name) {
		text = effect.Unknown
	}
	var parts []string
	for _, e := range slices.Backward(r.pending) {
		if e.Path != file || e.Kind == effect.Create && e.Content == nil {
			continue
		}
		if e.Kind != effect.Delete {
			parts = append(parts, e.Text())
		}
		if e.Kind == effect.Write || e.Kind == effect.Delete {
			text = ""
			break
		}
	}
	slices.Reverse(parts)
	text += strings.Join(parts, "")
	return text, effect.Known(text)
}
