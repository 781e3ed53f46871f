package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"
)

func init() { commands = append(commands, hookCommand) }

// hookCommand is the help for what run dispatches to runHook.
func hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "what git and the agent hosts call",
		ArgsUsage: "git EVENT | claude|codex|gemini|copilot|cursor|opencode [EVENT]",
		Description: `The entry point that guild install writes into hooks. It reads its caller's
arguments and standard input, and prints nothing when it has no objection.

Example: guild hook git pre-commit`,
		Action: action(func(in invocation) error {
			if err := in.wantArgs(1, -1); err != nil {
				return err
			}
			return runHook(in.ctx(), in.Args().First(), in.Args().Tail())
		}),
	}
}

// hookCallers holds the handlers of `guild hook git` and, under "", of the agent hosts.
var hookCallers = map[string]func(ctx context.Context, caller string, args []string) error{}

func runHook(ctx context.Context, caller string, args []string) error {
	for _, name := range []string{caller, ""} {
		if handle := hookCallers[name]; handle != nil {
			return handle(ctx, caller, args)
		}
	}
	return fmt.Errorf("unknown hook caller %q", caller)
}
