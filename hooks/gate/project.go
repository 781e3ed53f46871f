package gate

import (
	"slices"
	"strings"

	"guild/hooks/effect"
)

// projectRules applies the project's own gate.deny and gate.ask to every command of a line.
func projectRules(k *Case) []Objection {
	own := k.Workspace.Policy.Gate
	if len(own.Deny)+len(own.Ask) == 0 {
		return nil
	}
	return k.Each(func(e effect.Effect) *Objection {
		matches := func(pattern string) bool { return matchCommand(pattern, e) }
		if i := slices.IndexFunc(own.Deny, matches); i >= 0 {
			return &Objection{Rule: "project-deny", Verdict: Deny, Message: "the project's gate.deny lists `" + own.Deny[i] + "`", Remedy: "Leave this step to a person."}
		}
		if i := slices.IndexFunc(own.Ask, matches); i >= 0 {
			return &Objection{Rule: "project-ask", Verdict: Ask, Message: "the project's gate.ask lists `" + own.Ask[i] + "`", Remedy: "Let a person confirm it."}
		}
		return nil
	})
}

// matchCommand reports whether an effect is a command that a pattern such as
// "npm publish" describes: the same program, with the pattern's other words
// among its arguments. Operands keep their order, options may stand anywhere,
// and "*" matches any text within a word. A git alias counts as what it means.
func matchCommand(pattern string, e effect.Effect) bool {
	var program string
	var args []string
	switch e.Kind {
	case effect.Run:
		program, args = e.Program, e.Words[1:]
	case effect.Repository:
		program, args = "git", append([]string{e.Git.Verb}, e.Git.Args...)
	default:
		return false
	}
	wanted := strings.Fields(pattern)
	if len(wanted) == 0 || !wildcard(strings.ToLower(wanted[0][strings.LastIndexByte(wanted[0], '/')+1:]), program) {
		return false
	}
	rest := args
	for _, word := range wanted[1:] {
		if strings.HasPrefix(word, "-") {
			if !slices.ContainsFunc(args, func(arg string) bool { return givesOption(word, arg) }) {
				return false
			}
			continue
		}
		i := slices.IndexFunc(rest, func(arg string) bool { return wildcard(word, arg) })
		if i < 0 && word != "*" {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

func givesOption(option, arg string) bool {
	isCluster := len(option) == 2 && len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && len(arg) < 7
	return wildcard(option, arg) || strings.HasPrefix(arg, option+"=") || isCluster && strings.Contains(arg, option[1:])
}

func wildcard(pattern, text string) bool {
	first, pattern, isWild := strings.Cut(pattern, "*")
	text, found := strings.CutPrefix(text, first)
	if !isWild || !found {
		return found && text == ""
	}
	for {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
		pattern = rest
	}
}
