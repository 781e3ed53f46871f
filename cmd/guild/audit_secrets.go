package main

import (
	"fmt"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"guild/gitguard"
)

func auditSecretsCommand() *cli.Command {
	return &cli.Command{
		Name:  "secrets",
		Usage: "scan the work tree or all history for secrets",
		Description: `Scans the files that git tracks or would add. With --history it scans every commit
that a branch, tag or stash reaches, and names the commit that brought each secret in.

Example: guild audit secrets --history`,
		Flags: []cli.Flag{&cli.BoolFlag{Name: "history", Usage: "scan every commit instead of the work tree"}, sarifFlag()},
		Action: action(func(in invocation) error {
			if err := in.wantArgs(0, 0); err != nil {
				return err
			}
			w, err := in.workspace()
			if err != nil {
				return err
			}
			audit := gitguard.AuditTree
			if in.Bool("history") {
				audit = gitguard.AuditHistory
			}
			report, err := audit(in.ctx(), w, scanProgress(in.err))
			in.err.progress("")
			if err != nil {
				return err
			}
			return in.report(report)
		}),
	}
}

func scanProgress(c console) gitguard.Progress {
	var mutex sync.Mutex
	var shown time.Time
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Since(shown) > 100*time.Millisecond {
			shown = time.Now()
			c.progress(fmt.Sprintf("Scanning: %d of %d files (%d%%)", done, total, 100*done/total))
		}
	}
}
