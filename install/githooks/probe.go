package githooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"guild/governance/finding"
	"guild/governance/git"
	"guild/governance/project"
	"guild/install/txn"
)

// Route is how git gets from one event to guild, or why it does not.
type Route struct {
	Event  string `json:"event"`
	Method Method `json:"method,omitempty"`
	// Path is the file that holds guild's hook, or that git runs instead.
	Path      string        `json:"path"`
	Ownership txn.Ownership `json:"ownership"`
	// Binary is the program that the hook names.
	Binary string `json:"binary,omitempty"`
	// Problem is why guild is not reached, and Fix what a person must do when `guild install` cannot.
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`

	// probe is the git command that takes this route and no other.
	probe []string
	env   []string
}

// Routes follows each of a project's events as the git on PATH would. It runs no hook.
func Routes(ctx context.Context, p project.Project) ([]Route, error) {
	older, err := olderGit(ctx, p)
	if err != nil {
		return nil, err
	}
	hooks, err := p.Git().Line(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return nil, err
	}
	settings, err := p.Git().Fields(ctx, "config", "-z", "--get-regexp", `^hook\.`)
	if err != nil && !git.Exited(err, 1) {
		return nil, err
	}
	var routes []Route
	for _, event := range Events(p) {
		route := fileRoute(layout{p}, under(p.Root, hooks), event)
		configured := slices.ContainsFunc(settings, func(s string) bool { return strings.HasPrefix(s, "hook."+hookPrefix+event+".") })
		switch {
		case !configured:
		// Where both kinds are installed, the files stand back for a git that has config hooks.
		case older == "" && route.Problem != "", older != firstGit && configRoute(layout{p}, settings, event).Problem != "":
			route = configRoute(layout{p}, settings, event)
		case route.Problem != "":
			route.Problem = "it is a config hook, which " + older + " is too old to run"
		}
		routes = append(routes, route)
	}
	return routes, nil
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func fileRoute(l layout, hooks, event string) Route {
	route := Route{Event: event, Method: Shims, Path: filepath.Join(hooks, event)}
	if hooks == l.own("") {
		route.Method = Redirect
	}
	// The step from a manager's script to guild's is read, not run, for it would run the manager's other hooks.
	hook, command := txn.Inspect(route.Path), `"$GUILD_PROBED_HOOK"`
	called := route.Path
	if isPreCommit(hook) {
		route.Path += legacySuffix
		called = route.Path
	} else if isLefthook(hook) && isExecutable(hook) && bytes.Contains(hook.Content, []byte(rcWord)) && hooks == l.slot("") {
		route.Path = l.own(rcFile)
		command = `/bin/sh -c '. ` + rcWord + `' ` + command
	}
	hook = txn.Inspect(route.Path)
	route.Binary = binaryIn(string(hook.Content))
	route.probe = []string{"-c", "alias.guild-probe=!" + command, "guild-probe"}
	route.env = []string{"GUILD_PROBED_HOOK=" + filepath.ToSlash(called)}
	switch route.Ownership = ownershipOf(hook); {
	case route.Ownership == txn.Unclaimed:
		route.Problem = "there is no hook at " + route.Path
	case route.Ownership == txn.Edited:
		route.Problem = route.Path + " has been edited, so it is not run to find out"
		route.Fix = "Replace the file with your own hook, or remove it, and run `guild install`."
	case route.Ownership != txn.Own && route.Method == Redirect:
		route.Problem = route.Path + " is in guild's folder and is not guild's"
		route.Fix = "Move it to " + finding.ShellWord(l.slot("")) + " and run `guild install`."
	case route.Ownership != txn.Own:
		route.Problem = "git runs " + route.Path + ", which is not guild's"
	case !isExecutable(hook):
		route.Problem = route.Path + " is not executable"
	}
	return route
}

func configRoute(l layout, settings []string, event string) Route {
	name := "hook." + hookPrefix + event
	route := Route{Event: event, Method: ConfigHooks, Path: l.config(), Ownership: txn.Edited}
	config, _ := os.ReadFile(l.config()) // git has just read it
	own, _ := split(string(config))
	route.probe = []string{"hook", "run", event}
	// Everyone else's hooks are switched off for the probe alone.
	overrides := [][2]string{{"core.hooksPath", os.DevNull}}
	last := map[string]string{}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "\n")
		last[key] = value
		if other, isEvent := strings.CutSuffix(key, ".event"); isEvent && other != name {
			overrides = append(overrides, [2]string{other + ".enabled", "false"})
		}
	}
	route.env, route.Binary = configEnvironment(overrides), binaryIn(last[name+".command"])
	if !strings.Contains(own, "command = "+configValue(last[name+".command"])+"\n\tevent = "+event+"\n") {
		route.Problem = name + " has been edited, so it is not run to find out"
		route.Fix = "Run `git config --remove-section " + name + "` and then `guild install`."
	} else {
		route.Ownership = txn.Own
	}
	for _, key := range []string{name + ".enabled", "hook." + event + ".enabled"} {
		if value, isSet := last[key]; isSet && slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value)) {
			route.Problem = key + " turns it off"
			route.Fix = "Unset it; `git config --show-origin " + key + "` says where."
		}
	}
	return route
}

// configEnvironment passes settings whose names -c could misread, after any that are inherited.
func configEnvironment(settings [][2]string) []string {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	var env []string
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}

// Probe has git run guild's hook on a route without a Problem, and fails unless
// guild's handler answers exactly once. Nothing is checked, and no other hook runs.
func (r Route) Probe(ctx context.Context, p project.Project) error {
	file, err := os.CreateTemp("", "guild-probe")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, runErr := p.Git().With(r.env...).With(probeVariable+"="+file.Name()).Output(ctx, r.probe...)
	answer, err := os.ReadFile(file.Name())
	if err := errors.Join(err, file.Close()); err != nil || string(answer) == r.Event+"\n" && runErr != nil {
		return err
	}
	var failure *git.Error
	if errors.As(runErr, &failure) && failure.Stderr != "" {
		said, _, _ := strings.Cut(failure.Stderr, "\n")
		return errors.New(strings.TrimPrefix(said, "guild: "))
	}
	return fmt.Errorf("%s ran, and guild did not answer exactly once and fail it", r.Path)
}
