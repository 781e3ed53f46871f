// Package hooks takes an agent host's event to its answer.
package hooks

import (
	"os"
	"time"

	"guild/governance/project"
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

func seenPath(p project.Project, hostName string) string { return p.State("seen", hostName) }
