package githooks

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"guild/governance/project"
)

// firstGit is what olderGit calls the git that guild itself runs.
const firstGit = "this git"

// olderGit names a git on PATH that ignores config hooks, or returns "".
// Any of them counts: an editor, an agent's login shell or a deactivated
// environment may well run the system's git instead of the first.
func olderGit(ctx context.Context, p project.Project) (string, error) {
	version, err := p.Git().Line(ctx, "version")
	if err != nil {
		return "", err
	}
	if older, err := predatesConfigHooks(version); older || err != nil {
		return firstGit, err
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		// A relative entry would run a program from the repository.
		if !filepath.IsAbs(dir) {
			continue
		}
		program := filepath.Join(dir, "git")
		// One that is absent or cannot give its version makes no commits either.
		version, _ := exec.CommandContext(ctx, program, "version").Output()
		if older, _ := predatesConfigHooks(string(version)); older {
			return program, nil
		}
	}
	return "", nil
}

func predatesConfigHooks(version string) (bool, error) {
	var major, minor int
	if _, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor); err != nil {
		return false, fmt.Errorf("cannot tell git's version from %q", version)
	}
	return major < 2 || major == 2 && minor < 54, nil
}
