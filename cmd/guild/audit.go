package main

import "github.com/urfave/cli/v2"

func init() { commands = append(commands, auditCommand) }

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:        "audit",
		Usage:       "scan what is already in the project",
		Description: "Example: guild audit secrets --history",
		Subcommands: []*cli.Command{auditSecretsCommand()},
	}
}
