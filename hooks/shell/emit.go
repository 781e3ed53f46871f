package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"guild/hooks/effect"
)

// place is where a command runs.
type place int

const (
	here place = iota
	container
	server
)

func (a *analyzer) emit(e effect.Effect) {
	if !a.step() {
		return
	}
	e.Words = a.words
	if a.place != here {
		// Another machine's files are not ours to judge, but its data matters as much.
		wipes := e.Hazard == effect.Wreck || e.Kind == effect.Delete && e.Recursive && (e.Path == "/" || e.Path == a.env.Home || e.Sweep && filepath.Dir(e.Path) == "/")
		if a.place == server && wipes {
			e = effect.Effect{Kind: effect.Danger, Hazard: effect.Destroy, Detail: "takes down another machine", Words: a.words}
		}
		if e.Hazard != effect.Destroy {
			return
		}
	}
	a.effects = append(a.effects, e)
}

func (a *analyzer) hazard(hazard effect.Hazard, detail string) {
	a.emit(effect.Effect{Kind: effect.Danger, Hazard: hazard, Detail: detail})
}

func (a *analyzer) resolve(name string) string { return a.paths.Resolve(a.dir, name) }

// on describes an effect on a file, for the caller to complete and emit.
func (a *analyzer) on(kind effect.Kind, name string, recursive bool) effect.Effect {
	e := a.paths.On(kind, a.dir, name)
	e.Recursive, e.Sweep = recursive, a.swept[name]
	if (kind == effect.Write || kind == effect.Append) && slices.Contains(a.absent, e.Path) {
		e.Kind = effect.Create
	}
	return e
}

// touch emits an effect on each name.
func (a *analyzer) touch(kind effect.Kind, recursive bool, names ...string) {
	for _, name := range names {
		switch {
		case name == "" || name == "-":
		case kind == effect.Read:
			a.readFile(name, recursive, false)
		case kind == effect.Write && !recursive:
			a.writeFile(kind, name, nil, false)
		default:
			a.emit(a.on(kind, name, recursive))
		}
	}
}

// readFile returns the content of a file as far as the line itself tells it.
func (a *analyzer) readFile(name string, recursive, unshown bool) stream {
	e := a.on(effect.Read, name, recursive)
	e.Unshown = unshown || a.loaded
	if !effect.IsStream(e.Path) {
		a.emit(e)
	}
	if origin, copied := a.origins[e.Path]; copied {
		e.Path, e.Named = origin, ""
		a.emit(e)
	}
	return a.files[e.Path]
}

func (a *analyzer) writeFile(kind effect.Kind, name string, content stream, downloaded bool) {
	e := a.on(kind, name, false)
	if effect.IsStream(e.Path) {
		return
	}
	e.Downloaded = downloaded
	a.emit(e)
	if earlier, written := a.files[e.Path]; written && kind == effect.Append {
		content = a.concat([]stream{earlier, content})
	}
	if e.Path != "" {
		put(&a.files, e.Path, content)
	} else if downloaded {
		// The same unknown name may well be run next.
		put(&a.files, name, content)
	}
}

// content is readFile for a file that is run, which shows nothing.
func (a *analyzer) content(name string) stream {
	if path := a.resolve(name); path != "" {
		name = path
	}
	return a.files[name]
}

// fetchedSince reports whether the effects from index on reach the network.
func (a *analyzer) fetchedSince(index int) bool {
	return slices.ContainsFunc(a.effects[max(index, len(a.effects)-64):], func(e effect.Effect) bool { return e.Kind == effect.Connect })
}

func (a *analyzer) connect(target string) {
	url := effect.ParseURL(target)
	if url.Scheme == "file" {
		a.touch(effect.Read, false, url.Rest)
		return
	}
	a.emit(effect.Effect{Kind: effect.Connect, URL: url})
}

func (a *analyzer) concat(parts []stream) stream {
	if len(parts) == 1 {
		return parts[0]
	}
	return func() string {
		var all strings.Builder
		for _, part := range parts {
			if !a.spend(1) {
				break
			}
			next := part.read()
			a.spend(len(next))
			all.WriteString(next)
		}
		return all.String()
	}
}

// filtered is the output of a program that transforms its input in an unknown way.
func filtered(in stream) stream {
	if in == nil {
		return nil
	}
	return func() string {
		if strings.Contains(in(), effect.Fetched) {
			return effect.Fetched
		}
		return effect.Unknown
	}
}
