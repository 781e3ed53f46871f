package workspace

import (
	"os"
	"sync"

	"guild/governance/journal"
	"guild/governance/secrets"
	"guild/governance/store"
)

// Redaction is a workspace's redactor and what kept it from being complete.
type Redaction struct {
	*secrets.Redactor
	// Err is set when a registered file could not be read. The other rules still apply.
	Err error
	// InvalidPatterns are the project's own patterns that were skipped.
	InvalidPatterns []error
}

// redaction is built on first use: most hook calls store and print nothing.
type redaction struct {
	build func() Redaction
}

func (w *Workspace) resetRedaction() {
	w.build = sync.OnceValue(func() Redaction {
		known, err := w.Local.Values()
		home, _ := os.UserHomeDir()
		redactor, invalid := secrets.NewRedactor(secrets.RedactOptions{Known: known, Home: home, Patterns: w.Policy.Secrets.RedactPatterns})
		return Redaction{Redactor: redactor, Err: err, InvalidPatterns: invalid}
	})
}

// Redaction returns the redactor for tokens, registered values, the home path and the project's patterns.
func (w *Workspace) Redaction() Redaction { return w.build() }

// Scrub redacts text that is about to be stored. With an error, the text has been through the built-in rules only.
func (w *Workspace) Scrub(text string) (string, error) {
	redaction := w.Redaction()
	return redaction.Redact(text), redaction.Err
}

// Record returns a file under .guild/ whose text is scrubbed as it is written.
func (w *Workspace) Record(elem ...string) store.File {
	return store.File{Path: w.Tracked(elem...), Mode: store.Shared, Scrub: w.Scrub}
}

// Journal returns this clone's journal.
func (w *Workspace) Journal() journal.Journal {
	return journal.Open(w.Project, w.Policy.Secrets, w.Scrub)
}
