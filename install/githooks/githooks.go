// Package githooks gets git to call guild, beside whatever else it calls.
//
// From git 2.54 that is a section in the repository's config. An older git, even
// one further down PATH, runs one file per event, so guild either takes the slot
// with a shim that chains what was there, or, where the other hooks must stay put,
// redirects core.hooksPath to forwarders. A watcher puts the shims back when
// another tool displaces them.
//
// Everything that guild writes carries a checksum, and nothing else records the
// layout: a plan takes out what is intact, and then wires what is left afresh.
package githooks

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"guild/governance/project"
	"guild/install/txn"
)

// Method is how git gets to guild.
type Method string

// The methods.
const (
	ConfigHooks Method = "config hooks"
	Shims       Method = "hook files"
	Redirect    Method = "core.hooksPath"
)

const (
	prePush    = "pre-push"
	preReceive = "pre-receive"
)

var workTreeEvents = []string{"pre-commit", "commit-msg", "pre-merge-commit", "pre-applypatch", prePush}

func allEvents() []string { return append(slices.Clone(workTreeEvents), preReceive) }

// Events lists the hooks that guard a project.
func Events(p project.Project) []string {
	if p.Bare {
		return []string{preReceive}
	}
	return workTreeEvents
}

// layout names a clone's places.
type layout struct{ project.Project }

func (l layout) config() string           { return filepath.Join(l.CommonDir, "config") }
func (l layout) slot(name string) string  { return filepath.Join(l.CommonDir, "hooks", name) }
func (l layout) aside(name string) string { return filepath.Join(l.CommonDir, asideFolder, name) }
func (l layout) own(name string) string   { return l.State("hooks", name) }
func (l layout) originalsDir() string     { return l.State("originals") }
func (l layout) exclusions() string       { return filepath.Join(l.CommonDir, "info", "exclude") }
func (l layout) lefthookLocal() string {
	return filepath.Join(filepath.Dir(l.CommonDir), lefthookLocal)
}

// isDotGit reports whether the clone has the usual shape, with its main work tree just above.
func (l layout) isDotGit() bool { return filepath.Base(l.CommonDir) == ".git" }

type planner struct {
	layout
	*txn.Plan
	binary string
	// found holds the events that guild was wired to, and edited those that it must leave alone.
	found, edited map[string]bool
	hadFiles      bool
	// newGit is the exec path of the first git on PATH, when it has config hooks and an older git needs files too.
	newGit string
	// otherHooks is the folder that git would use without guild.
	otherHooks string
	// watches are the shell conditions under which the wiring still holds.
	watches []string
}

func newPlanner(plan *txn.Plan, p project.Project, binary string) *planner {
	return &planner{layout: layout{p}, Plan: plan, binary: filepath.ToSlash(binary), found: map[string]bool{}, edited: map[string]bool{}}
}

func (p *planner) originals() txn.Originals {
	return txn.Originals{Plan: p.Plan, Dir: p.originalsDir()}
}

// Install plans the hooks that call binary.
func Install(ctx context.Context, plan *txn.Plan, in project.Project, binary string) (Method, error) {
	p := newPlanner(plan, in, binary)
	config, err := p.readConfig()
	if err != nil {
		return "", err
	}
	p.removeFiles()
	method, err := p.chooseMethod(ctx)
	if err != nil {
		return "", err
	}
	// A bare clone with linked work trees keeps both kinds of hook, from wherever it is installed.
	events := slices.DeleteFunc(allEvents(), func(event string) bool {
		return p.edited[event] || !p.found[event] && !slices.Contains(Events(in), event)
	})
	var sections string
	switch method {
	case ConfigHooks:
		sections = p.configHooks(events)
	case Redirect:
		sections = p.redirect(events)
	case Shims:
		p.shims(events)
		sections = p.standby(events)
	}
	if p.newGit != "" {
		sections = p.configHooks(events) + sections
	}
	if err := p.planLefthookRC(ctx, method == Shims); err != nil {
		return "", err
	}
	p.tidy()
	return method, p.writeConfig(config, sections)
}

// Remove plans to take every hook of guild's out, and to put back what they displaced.
func Remove(ctx context.Context, plan *txn.Plan, in project.Project) error {
	p := newPlanner(plan, in, "")
	config, err := p.readConfig()
	if err != nil {
		return err
	}
	p.removeFiles()
	if p.Get(p.own(madeHooksFolder)).Exists() {
		p.Remove(p.own(madeHooksFolder))
		p.Prune(p.slot(""))
	}
	p.tidy()
	if err := p.planLefthookRC(ctx, false); err != nil {
		return err
	}
	return p.writeConfig(config, "")
}

// Manages reports whether a path is one that Install and Remove may change.
func Manages(plan *txn.Plan, in project.Project, path string) bool {
	l := layout{in}
	places := []string{l.slot(""), l.aside(""), l.own(""), l.originalsDir(), plan.Resolve(l.config()), plan.Resolve(l.exclusions()), l.lefthookLocal()}
	return slices.ContainsFunc(places, func(place string) bool {
		return path == place || strings.HasPrefix(path, place+string(filepath.Separator))
	})
}

func (p *planner) removeFiles() {
	p.removeShims()
	for _, name := range p.List(p.own("")) {
		if name != madeHooksFolder {
			p.removeOwn(p.own(name))
		}
	}
}

// removeOwn takes out a file if it is guild's and intact, and reports whether it was.
func (p *planner) removeOwn(path string) bool {
	ownership := ownershipOf(p.Get(path))
	if ownership == txn.Own {
		p.Remove(path)
		p.hadFiles = true
	}
	if ownership == txn.Edited {
		p.Preserve(path, ownership, "guild wrote it and it has been edited since")
	}
	return ownership == txn.Own
}

// putOwn writes a file of guild's, unless someone else's is there.
func (p *planner) putOwn(path string, node txn.Node) {
	switch ownership := ownershipOf(p.Get(path)); ownership {
	case txn.Unclaimed:
		p.Put(path, node)
	case txn.Edited: // reported on the way out
	default:
		p.Preserve(path, ownership, "it stands where guild would put a file of its own")
	}
}

func (p *planner) tidy() {
	p.Prune(p.aside(""))
	p.Prune(p.own(""))
}

func (p *planner) chooseMethod(ctx context.Context) (Method, error) {
	older, err := olderGit(ctx, p.Project)
	// Files that an older git needed stay, since that git may still be in use and every git runs them.
	if err != nil || older == "" && !p.hadFiles {
		return ConfigHooks, err
	}
	if older != "" && older != firstGit {
		if p.newGit, err = p.Git().Line(ctx, "--exec-path"); err != nil {
			return "", err
		}
	}
	paths, err := p.otherHooksPaths(ctx)
	p.otherHooks = p.slot("")
	if len(paths) > 0 {
		p.otherHooks = under(p.Root, paths[len(paths)-1])
	}
	if len(paths) > 0 || p.Get(p.slot("")).Kind == txn.Link {
		return Redirect, err
	}
	// pre-commit and lefthook do not install under a core.hooksPath, so with them about, hooks move instead.
	stays := func(event string) bool { return mustStay(p.Get(p.slot(event))) }
	if slices.ContainsFunc(Events(p.Project), stays) && !p.usesManager() {
		for _, name := range managerConfigs() {
			p.watches = append(p.watches, "[ ! -e "+name+" ]")
		}
		return Redirect, err
	}
	return Shims, err
}
