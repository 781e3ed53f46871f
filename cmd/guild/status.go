package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"guild/install"
	"guild/registry/workspace"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:  "status",
		Usage: "show what guards this project, and what needs attention",
		Description: `Reads only, and runs no hook. It exits 0 whenever it could read everything;
guild doctor is the command that fails on a problem.

Example: guild status --json`,
		Action: action(runStatus),
	}
}

// subject opens the project whatever the state of its policy, since that is among the things to report.
func (in invocation) subject() (install.Subject, error) {
	w, err := workspace.Open(in.dir())
	return install.Subject{Workspace: w, Build: buildVersion()}, err
}

// label pads a name to the column in which status and doctor say the rest.
func label(name string) styled { return styled{bold, fmt.Sprintf("%-12s", name)} }

func runStatus(in invocation) error {
	if err := in.wantArgs(0, 0); err != nil {
		return err
	}
	subject, err := in.subject()
	if err != nil {
		return err
	}
	status := install.ReadStatus(in.ctx(), subject)
	err = in.show(status, func() {
		if status.Installed {
			in.out.line("guild is installed in %s", status.Root)
		} else {
			in.out.line("guild is not installed in %s; `guild install` guards it.", status.Root)
		}
		for _, section := range install.Sections {
			item, shown := status.Sections[section.Name]
			if shown {
				in.out.line("  %s %s", label(section.Name), item.Summary)
			}
			for _, line := range item.Attention {
				in.out.line("  %s %s", label(""), styled{yellow, "! " + line})
			}
		}
	})
	if err == nil && status.Unread {
		return exitStatus(exitUnchecked)
	}
	return err
}
