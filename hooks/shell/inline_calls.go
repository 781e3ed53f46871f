package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"guild/hooks/effect"
)

// perform emits the effects of one evident call.
func (p *program) perform(action inlineAction, args [][]string) {
	flat := slices.Concat(args...)
	first, second := at(flat, 0), at(flat, 1)
	if isURL(first) && (action == reads || action == opens) {
		action = requests
	}
	switch action {
	case opens:
		p.open(flat)
	case reads:
		p.touch(effect.Read, false, first)
	case writes:
		p.touch(effect.Write, false, first)
	case appends:
		p.touch(effect.Append, false, first)
	case deletes:
		if p.language != "perl" {
			flat = []string{first}
		}
		p.touch(effect.Delete, false, flat...)
	case deletesTree:
		p.touch(effect.Delete, true, first)
	case moves:
		p.transfer(command{name: "mv", args: []string{"--", first, second}})
	case copies:
		p.transfer(command{name: "cp", args: []string{"-r", "--", first, second}})
	case changesMode:
		p.touch(effect.Chmod, false, flat...)
	case changesDir:
		p.dir = p.resolve(first)
	case spawns:
		p.spawn(args)
	case requests:
		if isURL(first) {
			p.connect(first)
			p.fetches = true
		}
	case evaluates:
		// Outside Python, exec starts a command.
		if p.evaluates = true; p.language != "python" && effect.Known(first) && !strings.Contains(first, "(") {
			p.spawn(args)
		}
	case queries:
		if destructiveSQL(first) && !slices.ContainsFunc(p.tokens, func(t token) bool { return t.text == ":memory:" }) {
			p.hazard(effect.Destroy, dropsData)
		}
	}
}

func (p *program) open(args []string) {
	name, mode := at(args, 0), at(args, 1)
	if p.language == "perl" {
		// The handle comes first, and the mode may be part of the name.
		both := strings.Join(from(args, 1), "")
		name = strings.TrimLeft(both, "<>+ ")
		mode = strings.NewReplacer(">>", "a", ">", "w").Replace(both[:len(both)-len(name)])
		name = p.tilde(name)
	}
	if strings.Trim(mode, "rwaxbt+< ") != "" {
		mode = "r"
	}
	switch {
	case strings.Contains(mode, "a"):
		p.touch(effect.Append, false, name)
	case strings.Contains(mode, "x"):
		p.touch(effect.Create, false, name)
	case strings.ContainsAny(mode, "w+"):
		p.touch(effect.Write, false, name)
	default:
		p.touch(effect.Read, false, name)
	}
}

// spawn runs a line for a shell, or a list of words.
func (p *program) spawn(args [][]string) {
	if len(args) == 0 || len(args[0]) == 0 {
		return
	}
	words := args[0]
	switch {
	case len(words) == 1 && strings.Contains(words[0], " "):
		// A string that is no shell line was not meant for one.
		if _, err := parse(words[0], syntax.LangBash); err == nil {
			p.child(words[0], nil, nil)
		}
	case len(words) == 1:
		p.run(slices.Concat(args...), nil)
	default:
		p.run(words, nil)
	}
}
