package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guild/governance/journal"
	"guild/governance/pathset"
	"guild/governance/policy"
	"guild/governance/taint"
	"guild/hooks/call"
	"guild/hooks/effect"
)

const redactionCheck = "redaction"

func (t *Turn) masker(home string) taint.Masker {
	return taint.NewMasker(t.Workspace.Policy.Secrets, t.Workspace.Redaction().Known, home)
}

// redactOutput masks secrets in a tool's output, as far as its host lets it.
func redactOutput(_ context.Context, t *Turn) error {
	level := t.Workspace.Policy.Input.Redact
	// Claude Code shows the model none of an edit's result, and keeps its own copy of the file from it.
	edits := t.Call.Host == "claude" && t.Call.Kind == call.Files && slices.ContainsFunc(t.Effects, effect.Effect.Changes)
	if level == policy.RedactNothing || edits {
		return nil
	}
	var mask func(string) string
	switch source := t.showsSource(); {
	case level == policy.RedactAll && !source:
		home, _ := os.UserHomeDir()
		mask = t.masker(home).Broad
	case level == policy.RedactAll || !source || t.readsSettings():
		mask = t.masker("").Broad
	default:
		masker, path := t.masker(""), t.shownPath()
		mask = func(text string) string { return masker.Narrow(text, path) }
	}
	masked := false
	t.Rewrite(func(text string) string {
		// Hosts pad their results with flags and short tags.
		if len(text) < 4 {
			return text
		}
		clean := mask(text)
		masked = masked || clean != text && strings.Count(clean, taint.Placeholder) > strings.Count(text, taint.Placeholder)
		return clean
	})
	switch {
	case !masked:
	case t.CanReplace:
		t.Tell("guild: " + taint.Placeholder + " in this output stands for a secret; the real value is unchanged. Never write the placeholder to a file: edit around it. To use a secret, pass it in a variable without printing it.")
		t.Record(journal.Entry{Kind: journal.Note, Check: redactionCheck, Rule: "output-redacted"})
	default:
		t.Tell("guild: this output seems to hold a secret. Do not repeat it or write it anywhere.")
		t.Record(journal.Entry{Kind: journal.Warn, Check: redactionCheck, Rule: "output-exposed", Detail: "the host cannot replace this output"})
	}
	return nil
}

// showsSource reports whether the output is text that the agent may edit or learn from, rather than a program's own.
func (t *Turn) showsSource() bool {
	if t.Call.Kind != call.Shell && t.Call.Kind != call.PowerShell {
		return t.Call.Kind != call.MCP
	}
	return slices.ContainsFunc(t.Effects, func(e effect.Effect) bool {
		return e.Kind == effect.Read && !e.Unshown ||
			e.Kind == effect.Run && (e.Program == "rg" || e.Program == "git" && slices.ContainsFunc(e.Words, func(word string) bool {
				return slices.Contains([]string{"diff", "show", "log", "grep", "blame"}, word)
			}))
	})
}

// shownPath names the one file of the project that the output shows, or is empty. A page counts as a document.
func (t *Turn) shownPath() string {
	if t.Call.Kind == call.Fetch {
		return "page.md"
	}
	reads := slices.DeleteFunc(slices.Clone(t.Effects), func(e effect.Effect) bool { return e.Kind != effect.Read })
	if len(reads) != 1 {
		return ""
	}
	if name, inside := t.Workspace.Relative(reads[0].Path); inside && !reads[0].Recursive {
		return name
	}
	return ""
}

// readsSettings reports whether the call shows a file in which any password is likely to be real.
func (t *Turn) readsSettings() bool {
	return slices.ContainsFunc(t.Effects, func(e effect.Effect) bool {
		if e.Kind == effect.Run {
			return e.Program == "printenv" || e.Program == "env" && len(e.Words) == 1
		}
		if e.Kind != effect.Read || e.Unshown {
			return false
		}
		name := strings.ToLower(filepath.Base(e.Path))
		extension := filepath.Ext(name)
		if slices.Contains([]string{".example", ".sample", ".template"}, extension) {
			return false
		}
		relative, inside := t.Workspace.Relative(e.Path)
		return strings.HasPrefix(name, ".env.") || name == "credentials" || name == "environ" || strings.HasPrefix(name, "id_") && extension == "" ||
			slices.Contains([]string{".env", ".pem", ".key", ".log", ".npmrc", ".netrc", ".pypirc", ".tfvars", ".tfstate"}, extension) ||
			inside && pathset.New(t.Workspace.Policy.LocalPaths).Match(relative, false)
	})
}
