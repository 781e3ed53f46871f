package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"guild/governance/finding"
	"guild/governance/policy"
	"guild/governance/project"
	"guild/registry"
	"guild/registry/workspace"
)

func installationsCommand() *cli.Command {
	return &cli.Command{
		Name:  "installations",
		Usage: "list the clones on this machine that guild is installed in",
		Description: `An installation is active, stale (its repository is gone) or expired (stale, and
unseen for installations.expire_days, 30 unless set).

Example: guild installations --json list`,
		Subcommands: []*cli.Command{
			{
				Name: "list", Usage: "list them, with their state",
				Description: "Example: guild installations list",
				Action:      action(listInstallations),
			},
			{
				Name: "prune", Usage: "forget the expired ones",
				Description: "Removes entries of the registry and nothing else.\n\nExample: guild installations prune --expired",
				Flags:       []cli.Flag{&cli.BoolFlag{Name: "expired", Usage: "forget those that are expired (required)"}},
				Action:      action(pruneInstallations),
			},
		},
	}
}

type installationList struct {
	Version       int                     `json:"version"`
	ExpireDays    int                     `json:"expire_days"`
	Installations []registry.Installation `json:"installations"`
}

// installations runs a query of the registry with the user's own expiry, which needs no project.
func (in invocation) installations(query func(registry.Registry, int) ([]registry.Installation, error)) (installationList, error) {
	if err := in.wantArgs(0, 0); err != nil {
		return installationList{}, err
	}
	home, err := project.MachineHome()
	if err != nil {
		return installationList{}, err
	}
	user := policy.ReadUser(workspace.UserPolicyPath(home))
	if err := user.Err(); err != nil {
		return installationList{}, err
	}
	days := user.Values.Resolve().Installations.ExpireDays
	found, err := query(registry.Registry{Home: home}, days)
	return installationList{Version: 1, ExpireDays: days, Installations: append([]registry.Installation{}, found...)}, err
}

func (c console) installations(list installationList) {
	colours := map[registry.State]style{registry.Active: green, registry.Stale: yellow, registry.Expired: dim, registry.Damaged: red}
	for _, entry := range list.Installations {
		state := styled{colours[entry.State], fmt.Sprintf("%-7s", entry.State)}
		c.line("%s  seen %s  %s", state, entry.LastSeen.Local().Format(time.DateOnly), cmp.Or(entry.Problem, entry.Path))
	}
}

func listInstallations(in invocation) error {
	list, err := in.installations(registry.Registry.List)
	if err != nil {
		return err
	}
	return in.show(list, func() {
		if len(list.Installations) == 0 {
			in.err.line("guild is not installed anywhere on this machine.")
		}
		in.out.installations(list)
	})
}

func pruneInstallations(in invocation) error {
	if !in.Bool("expired") {
		return in.usage("say what to prune: --expired")
	}
	list, err := in.installations(registry.Registry.PruneExpired)
	if err != nil {
		return err
	}
	return in.show(list, func() {
		in.out.installations(list)
		in.out.line("Pruned %s.", finding.Plural(len(list.Installations), "installation"))
	})
}
