package hooks

import (
	"context"
	"errors"
	"slices"
	"strings"

	"guild/governance/finding"
	"guild/governance/journal"
	"guild/hooks/effect"
	"guild/hooks/gate"
)

// skipsGitHooks reports whether a host turns git's hooks off in its agent's shell.
func skipsGitHooks(hostName string) bool { return hostName == "gemini" }

// standInForGitHooks runs the commit and push checks before a line that commits or pushes.
func standInForGitHooks(ctx context.Context, t *Turn) error {
	if !skipsGitHooks(t.Call.Host) || slices.ContainsFunc(t.objections, func(o objection) bool { return o.Verdict == gate.Deny }) {
		return nil
	}
	var done []string
	for _, e := range t.Effects {
		if !publishes(e) {
			continue
		}
		if e.Dir == "" || !effect.Known(e.Dir) {
			t.Object("hook", gate.Objection{
				Rule: "unknown-repository", Verdict: gate.Deny, Remedy: "Spell the folder out.",
				Message: "this host runs no git hooks, and guild cannot tell in which repository `git " + e.Git.Verb + "` would run",
			})
			return nil
		}
		w, err := t.open(e.Dir)
		if err != nil {
			return err
		}
		if w == nil || slices.Contains(done, w.Root) {
			continue
		}
		done = append(done, w.Root)
		// As in git's hooks, nothing is committed or pushed under a policy that cannot be read.
		if err := w.Declared.Err(); err != nil {
			return err
		}
		if err := t.rehearse(ctx, &rehearsal{w: w, turn: t}); err != nil {
			return err
		}
	}
	return nil
}

func publishes(e effect.Effect) bool {
	return e.Kind == effect.Repository && (e.Git.Op == effect.Commit || e.Git.Op == effect.Push)
}

func (t *Turn) rehearse(ctx context.Context, r *rehearsal) error {
	defer r.close()
	report, err := r.play(ctx)
	if unknown := new(unforeseenError); errors.As(err, unknown) {
		what, _ := r.w.Scrub(effect.Shown(unknown.what))
		t.Object("hook", gate.Objection{
			Rule: "unforeseen-commit", Verdict: gate.Deny, Remedy: "Run the steps before `git commit` in one call, and the commit in the next.",
			Message: "this host runs no git hooks, so guild checks a commit beforehand, and cannot know " + finding.Printable(what),
		})
		return nil
	}
	if early := new(earlyPushError); errors.As(err, early) {
		why, _ := r.w.Scrub(effect.Shown(early.Error()))
		t.Object("hook", gate.Objection{
			Rule: "unforeseen-push", Verdict: gate.Deny, Remedy: "Run the steps before `git push` in one call, and the push in the next.",
			Message: "this host runs no git hooks, so guild checks a push beforehand, and " + finding.Printable(why),
		})
	} else if err != nil {
		return err
	}
	for _, f := range report.Findings {
		message := strings.TrimPrefix(finding.Printable(f.Place())+": "+finding.Printable(f.Message), ": ")
		if f.Severity != finding.Block {
			t.Warn("guild: " + message)
			t.Record(journal.Entry{Kind: journal.Warn, Check: f.Check, Rule: f.Rule, Detail: message})
			continue
		}
		switch {
		case f.Commit != "" && r.rewrote:
			f.Remedy += "\nIf this line already repairs that commit, run `git push` in a call of its own."
		case f.Commit == "" && f.Path != "" && r.index != nil:
			f.Remedy += "\nNothing in this line has run. If it is what stages the file, name only the other files, or add this one to .gitignore."
		}
		t.Object(f.Check, gate.Objection{Rule: f.Rule, Verdict: gate.Deny, Message: message, Remedy: f.Remedy})
	}
	for _, skipped := range report.Skipped {
		t.Warn("guild: skipped " + finding.Printable(skipped.Path+": "+skipped.Reason))
	}
	return nil
}
