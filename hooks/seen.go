package hooks

import (
	"os"
	"time"

	"guild/governance/project"
	"guild/governance/store"
	"guild/hooks/host"
)

// LastSeen returns when a host last began a session with guild's hooks in this
// clone, or the zero time. It tells hooks that run from hooks that are only configured.
func LastSeen(p project.Project, hostName string) time.Time {
	info, err := os.Lstat(seenPath(p, hostName))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// markSeen writes on other events only if no start was seen, as when guild is installed in mid-session.
func markSeen(t *Turn) {
	if p := t.Workspace.Project; t.Kind == host.SessionStart || LastSeen(p, t.Call.Host).IsZero() {
		_ = store.File{Path: seenPath(p, t.Call.Host), Mode: store.Private, Volatile: true}.Write(nil)
	}
}

func seenPath(p project.Project, hostName string) string { return p.State("seen", hostName) }
