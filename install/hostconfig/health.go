package hostconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"time"

	"guild/governance/finding"
	"guild/governance/project"
	"guild/governance/store"
	"guild/hooks"
)

// Health is whether a host's hooks guard a project.
type Health struct {
	// Configured lists the levels whose files hold guild's entries.
	Configured []Level
	// LastSeen is when the host last began a session with them in this clone, or zero.
	LastSeen time.Time
	// Findings block when the hooks cannot run, and warn when they may not. A host with no entries has none.
	Findings []finding.Finding
}

// site is where a host's settings for one project are.
type site struct {
	// root is the project's, and folder the host's own.
	root, folder string
	targets      []Target
}

// obstacle is a setting that keeps hooks from running.
type obstacle struct{ rule, path, message, remedy string }

// Check reads the host's files and starts no process.
func (h Host) Check(p project.Project) Health {
	health := Health{LastSeen: hooks.LastSeen(p, h.Name)}
	here := site{root: p.Root}
	targets := []Target{h.ProjectTarget(p.Root)}
	if user, err := h.UserTarget(); err == nil {
		here.folder, _ = h.userFolder()
		targets = []Target{user, targets[0]}
	}
	for _, t := range targets {
		if health.checkFile(t) {
			health.Configured, here.targets = append(health.Configured, t.Level), append(here.targets, t)
		}
	}
	if len(here.targets) > 0 {
		for _, found := range h.obstacles(here) {
			health.add(finding.Block, found)
		}
	}
	return health
}

func (health *Health) add(severity finding.Severity, o obstacle) {
	health.Findings = append(health.Findings, finding.Finding{Check: "hosts", Rule: o.rule, Severity: severity, Path: o.path, Message: o.message, Remedy: o.remedy})
}

// checkFile reports whether the file holds guild's entries.
func (health *Health) checkFile(t Target) bool {
	content, err := store.Read(t.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	status := t.Inspect(content)
	if err != nil {
		status = Status{State: Ambiguous, Reason: err.Error()}
	}
	install := "guild install --host " + t.Host.Name
	if t.Level == Project {
		install += " --project"
	}
	switch status.State {
	case Absent, Foreign:
		return false
	case Ambiguous:
		message := fmt.Sprintf("cannot tell whether %s runs guild: %s", t.Host.Title, status.Reason)
		unclear := obstacle{"unclear-settings", t.Path, message, "Fix the file, then run: " + install}
		if err != nil || mentionsHook(t, content) {
			health.add(finding.Warn, unclear)
		} else if !health.LastSeen.IsZero() {
			health.add(finding.Block, unclear) // the host ran guild before, and damage has taken the entries
		}
		return false
	case Edited:
		health.add(finding.Block, obstacle{"edited-hooks", t.Path, status.Reason, "Run: " + install})
	case Ours:
	}
	if _, err := exec.LookPath(status.Binary); err != nil && status.Binary != "" {
		missing := obstacle{"missing-program", t.Path, fmt.Sprintf("the hooks of %s run %s, which is not there", t.Host.Title, status.Binary), "Run: " + install}
		if t.Level == Project {
			missing.remedy = "Put guild on your PATH."
		}
		health.add(finding.Block, missing)
	}
	return true
}
