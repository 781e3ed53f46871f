package githooks

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"guild/governance/git"
	"guild/install/txn"
)

const (
	ownHooks     = "/guild/hooks"
	redirectFile = "redirect.config"
	absoluteFile = "absolute.config"
	// everywhere is an include that `git config include.path X` cannot overwrite.
	everywhere = "gitdir:**"
)

var forwardedEvents = []string{
	"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg",
	"post-commit", "pre-rebase", "post-checkout", "post-merge", "pre-push", "pre-receive", "update", "post-receive", "post-update",
	"pre-auto-gc", "post-rewrite", "sendemail-validate", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
	watcherEvent,
}

// Git behaves differently when these merely exist, or calls them very often, so they are forwarded only while the user has them.
var forwardedOnDemand = []string{"reference-transaction", "push-to-checkout", "proc-receive"}

// findHooks sets $guild_hooks to the folder that git would use without guild, as it is configured now.
const findHooks = `guild_usual=${0%` + ownHooks + `/*}/hooks guild_hooks=
set -f; IFS='
'
for guild_path in $(git config --path --get-all core.hooksPath); do
	case $guild_path in *` + ownHooks + `) ;; *) guild_hooks=$guild_path ;; esac
done
: "${guild_hooks:=$guild_usual}"`

func (p *planner) otherHooksPaths(ctx context.Context) ([]string, error) {
	paths, err := p.Git().Fields(ctx, "config", "-z", "--path", "--get-all", "core.hooksPath")
	if git.Exited(err, 1) {
		err = nil
	}
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ownHooks) }), err
}

// redirect points core.hooksPath at forwarders, and returns the config section that does so.
func (p *planner) redirect(events []string) string {
	for _, event := range forwardedOnDemand {
		if p.Get(filepath.Join(p.otherHooks, event)).Exists() {
			p.forwarder(event, false)
		} else {
			p.watches = append(p.watches, fmt.Sprintf(`[ ! -e "$guild_hooks/%s" ]`, event))
		}
	}
	for _, event := range forwardedEvents {
		switch {
		case event != watcherEvent:
			p.forwarder(event, slices.Contains(events, event))
		case len(p.watches) > 0:
			p.forwarder(event, false, p.watch(p.watches))
		default:
			p.forwarder(event, false)
		}
	}
	for _, event := range events {
		if path := filepath.Join(p.otherHooks, event); p.Get(path).Exists() && p.otherHooks == p.slot("") {
			p.Preserve(path, txn.Foreign, "it still runs, from where it is")
		}
	}
	return p.include("")
}

// standby readies a redirect for the day that husky is installed, which sets
// core.hooksPath and so silences every shim. Git ignores an include that does not
// resolve, and this one's path leads through the folder that husky creates.
func (p *planner) standby(events []string) string {
	const husky = "../.husky/_/"
	if p.Bare || !p.isDotGit() || runtime.GOOS == "windows" || p.Get(filepath.Join(p.CommonDir, husky)).Exists() {
		return ""
	}
	for _, event := range events {
		// With no core.hooksPath after all, the shim runs guild.
		p.forwarder(event, true, `[ "$guild_hooks" != "$guild_usual" ] || [ ! -x "$guild_next" ] || exec "$guild_next" "$@"`)
	}
	p.forwarder(watcherEvent, false, p.locate("guild_bin=:"), repair)
	return p.include(husky + "../../.git/")
}

func (p *planner) forwarder(event string, guards bool, first ...string) {
	lines := slices.Concat([]string{findHooks, "guild_next=$guild_hooks/" + event}, first)
	if guards {
		lines = append(append(lines, p.locateOrBlock(removeSection("includeIf."+everywhere))), p.chain(event)...)
	} else {
		lines = append(lines, `[ ! -f "$guild_next" ] || [ ! -x "$guild_next" ] || exec "$guild_next" "$@"`)
	}
	p.putOwn(p.own(event), script(lines...))
}

// include writes the setting, and returns a section that reaches it from the git directory by way of route.
func (p *planner) include(route string) string {
	setting := "[core]\n\thooksPath = " + configValue(filepath.ToSlash(p.own(""))) + "\n"
	if p.isDotGit() {
		// The relative path keeps hooks running in a clone that is moved or copied.
		// Linked work trees need the absolute one, which holds only while the clone is here.
		p.putOwn(p.own(absoluteFile), configFile(setting))
		here := "gitdir:" + strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(filepath.ToSlash(p.CommonDir))
		setting = "[core]\n\thooksPath = .git" + ownHooks + "\n"
		for _, pattern := range []string{here, here + "/"} {
			setting += fmt.Sprintf("[includeIf %s]\n\tpath = %s\n", configValue(pattern), absoluteFile)
		}
	}
	p.putOwn(p.own(redirectFile), configFile(setting))
	return section("includeIf", everywhere, "path = "+route+ownHooks[1:]+"/"+redirectFile)
}

func configFile(text string) txn.Node { return txn.NewFile([]byte(seal(marker+"\n"+text)), 0) }
