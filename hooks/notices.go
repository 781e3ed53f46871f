package hooks

import "context"

// damagedPolicy quotes nothing from the files, which anyone may have written.
const damagedPolicy = "Note: guild's policy files are damaged, so the last trusted policy and safe defaults apply. A person should run `guild doctor`."

// mentionPolicyState says at a session's start when the policy in force is not the one in the files.
func mentionPolicyState(_ context.Context, t *Turn) error {
	if t.Workspace.Declared.Err() != nil {
		t.Warn(damagedPolicy)
	} else if notice := t.Workspace.Notice(); notice != "" {
		t.Warn("guild: " + notice)
	}
	return nil
}
