package main

import (
	"guild/governance/policy"
	"guild/registry/workspace"
)

func (in invocation) change(w *workspace.Workspace, key *policy.Key, edit workspace.Edit) error {
	changes, err := w.Change(key, edit)
	for _, change := range changes {
		in.out.line("%s", change.Summary)
	}
	return err
}
