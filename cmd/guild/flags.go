package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
)

func pathFlag() cli.Flag {
	return &cli.StringFlag{Name: "path", Usage: "act as if run in `DIR`", TakesFile: true}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

func sarifFlag() cli.Flag {
	return &cli.BoolFlag{Name: "sarif", Usage: "print SARIF 2.1.0", DisableDefaultText: true}
}

// flagsFirst lets flags stand anywhere before "--". The CLI library reads them
// only between the last command name and the first argument, so they move there.
func flagsFirst(app *cli.App, args []string) []string {
	command := &cli.Command{Subcommands: app.Commands}
	var names, flags, operands []string
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) > 1 && arg[0] == '-':
			flags = append(flags, arg)
			if takesValue(command, strings.TrimLeft(arg, "-")) {
				if i++; i == len(args) {
					return slices.Concat(names, flags) // the library reports the missing value
				}
				flags = append(flags, args[i])
			}
		case len(operands) == 0 && command.Command(arg) != nil:
			names, command = append(names, arg), command.Command(arg)
		default:
			operands = append(operands, arg)
		}
	}
	if len(operands) > 0 {
		operands = slices.Insert(operands, 0, "--")
	}
	return slices.Concat(names, flags, operands)
}

// asksForJSON reads the arguments itself, because it also answers for a command line that does not parse.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		name, value, _ := strings.Cut(arg, "=")
		on, _ := strconv.ParseBool(cmp.Or(value, "true"))
		return on && (name == "--json" || name == "-json")
	})
}

func takesValue(command *cli.Command, name string) bool {
	for _, flag := range command.Flags {
		if documented, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
			return documented.TakesValue()
		}
	}
	return slices.ContainsFunc(command.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, name) })
}
