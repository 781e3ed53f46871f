package hooks

import (
	"context"
	"slices"
	"strings"

	"guild/hooks/effect"
	"guild/hooks/gate"
)

// questionOpenShell is for Codex, which calls no hook for what its agent types into a running program.
func questionOpenShell(_ context.Context, t *Turn) error {
	if t.Call.Host == "codex" && !strings.ContainsAny(t.Call.Command, "|<") && slices.ContainsFunc(t.Effects, waitsForCommands) {
		t.Object("hook", gate.Objection{
			Rule: "open-shell", Verdict: gate.Ask, Remedy: "Run each command as a call of its own.",
			Message: "this starts a shell that waits for commands, and Codex does not show guild what is typed into it",
		})
	}
	return nil
}

func waitsForCommands(e effect.Effect) bool {
	if e.Kind != effect.Run || !slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish"}, e.Program) {
		return false
	}
	return !slices.ContainsFunc(e.Words[1:], func(arg string) bool {
		return !strings.HasPrefix(arg, "-") || arg == "--version" || arg == "--help"
	})
}
