package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"guild/governance/finding"
	"guild/install"
)

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "prove that the guards are reached, and say how to fix what is not",
		Description: `Has git call each of guild's hooks, without running anyone else's, and checks the
agent hosts, the policy, local files, the registry and permissions. It exits 1 on
a problem, and changes nothing without --fix.

Example: guild doctor --fix`,
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "fix", Usage: "first repair what guild owns"}},
		Action: action(runDoctor),
	}
}

type doctorResult struct {
	finding.Document
	Checks []install.Outcome `json:"checks"`
	Fixed  []string          `json:"fixed,omitempty"`
}

func runDoctor(in invocation) (err error) {
	if err := in.wantArgs(0, 0); err != nil {
		return err
	}
	var fixed install.Result
	if in.Bool("fix") {
		if fixed, err = install.Fix(in.ctx(), in.dir()); err != nil {
			return err
		}
	}
	subject, err := in.subject()
	if err != nil {
		return err
	}
	diagnosis := install.Diagnose(in.ctx(), subject)
	marks := map[finding.Verdict]styled{finding.Passed: {green, "ok   "}, finding.Warned: {yellow, "warn "}, finding.Blocked: {red, "fail "}}
	err = in.show(doctorResult{diagnosis.Report.Document(), diagnosis.Outcomes, fixed.Done}, func() {
		for _, line := range fixed.Done {
			in.out.line("%s %s", styled{green, "fixed"}, line)
		}
		for _, outcome := range diagnosis.Outcomes {
			in.out.line("%s %s %s", marks[outcome.Verdict], label(outcome.Name), cmp.Or(outcome.Summary, "see below"))
		}
		if len(diagnosis.Report.Findings) > 0 {
			in.out.line("")
			in.out.findings(diagnosis.Report)
		}
		in.out.line("guild: doctor found %s", finding.Plural(diagnosis.Report.Count(finding.Block), "problem"))
	})
	if err == nil && diagnosis.Report.Verdict() == finding.Blocked {
		return errProblem
	}
	return err
}
