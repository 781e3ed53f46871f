package main

import (
	"github.com/urfave/cli/v2"

	"guild/gitguard"
	"guild/governance/finding"
	"guild/registry/workspace"
)

var commitAction = guardAction{
	name: "commit",
	help: `commit checks what is staged for secrets, machine-only and sensitive files and
home paths. With --range it checks each commit of A..B by the policy at A.
Example: guild guard --action commit --range origin/main..HEAD --sarif`,
	flags: func() []cli.Flag {
		return []cli.Flag{
			rangeFlag(),
			&cli.StringFlag{Name: "message", Usage: "also check `TEXT` as the commit message"},
			sarifFlag(),
		}
	},
	run: func(in invocation) error {
		if err := in.wantArgs(0, 0); err != nil {
			return err
		}
		report, err := guardCommit(in)
		if err != nil {
			return err
		}
		return in.report(report)
	},
}

func rangeFlag() cli.Flag {
	return &cli.StringFlag{Name: "range", Usage: "check the commits of `A..B` instead of what is staged"}
}

func guardCommit(in invocation) (finding.Report, error) {
	if in.IsSet("range") {
		if in.IsSet("message") {
			return finding.Report{}, in.usage("--message does not go with --range, whose commits have their own")
		}
		// The checked-out policy is the branch's own, and does not count.
		w, err := workspace.Open(in.dir())
		if err != nil {
			return finding.Report{}, err
		}
		return gitguard.Range(in.ctx(), w, in.String("range"))
	}
	w, err := in.workspace()
	if err != nil {
		return finding.Report{}, err
	}
	var commit gitguard.Commit
	if in.IsSet("message") {
		commit.Message = new(in.String("message"))
	}
	return gitguard.Staged(in.ctx(), w, commit)
}
