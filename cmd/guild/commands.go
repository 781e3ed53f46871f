package main

import (
	"fmt"

	"github.com/urfave/cli/v2"
)

// commands holds a constructor for each top-level command.
var commands []func() *cli.Command

func newApp() *cli.App {
	app := &cli.App{
		Name:                      "guild",
		HelpName:                  "guild",
		Usage:                     "guard a repository that AI coding agents work on",
		Version:                   buildVersion(),
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {}, // finish chooses the exit code
		Flags:                     []cli.Flag{pathFlag(), jsonFlag()},
		Action:                    chooseCommand,
	}
	for _, command := range commands {
		app.Commands = append(app.Commands, complete(command()))
	}
	return app
}

// complete gives a command what all of them have.
func complete(command *cli.Command) *cli.Command {
	command.Flags = append(command.Flags, pathFlag(), jsonFlag())
	command.OnUsageError, command.HideHelpCommand = usageError, true
	if command.Action == nil {
		command.Action = chooseCommand
	}
	for _, flag := range command.Flags {
		switch flag := flag.(type) {
		case *cli.BoolFlag:
			flag.DisableDefaultText = true
		case *cli.StringSliceFlag:
			flag.KeepSpace = true
		}
	}
	for _, sub := range command.Subcommands {
		complete(sub)
	}
	return command
}

// chooseCommand runs when the command line stops at a group of commands.
func chooseCommand(c *cli.Context) error {
	if c.NArg() == 0 {
		if c.Command.Name == c.App.Name {
			return cli.ShowAppHelp(c)
		}
		return cli.ShowSubcommandHelp(c)
	}
	return usageError(c, fmt.Errorf("unknown command %q", c.Args().First()), false)
}
