package workspace

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"guild/governance/actor"
	"guild/governance/policy"
	"guild/governance/project"
	"guild/governance/store"
)

// Edit turns a key's value into its new one.
type Edit func(policy.Value) policy.Value

// Replace is the Edit that sets a value.
func Replace(value policy.Value) Edit { return func(policy.Value) policy.Value { return value } }

// Add is the Edit that appends items which a list lacks.
func Add(items ...string) Edit {
	return func(list policy.Value) policy.Value { return policy.Distinct(slices.Concat(list, items)) }
}

// Remove is the Edit that takes items out of a list.
func Remove(items ...string) Edit {
	return func(list policy.Value) policy.Value {
		gone := policy.Value(items).Set()
		return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return gone[item] })
	}
}

// Preview lists what an edit would change in the project's files and in the policy in force.
func (w *Workspace) Preview(key *policy.Key, edit Edit) []policy.Change {
	var changes []policy.Change
	for _, values := range []policy.Values{w.Declared.Values, policy.InForce(w.Declared.Values, w.trusted)} {
		before := values.Of(key)
		changes = append(changes, policy.Compare(policy.Values{key.Name: before}, policy.Values{key.Name: edit(before)})...)
	}
	return policy.Distinct(changes)
}

// Change edits one key in the project's files and returns what changed. A
// person's edit is trusted, and nothing else with it; an agent may only tighten.
func (w *Workspace) Change(key *policy.Key, edit Edit) ([]policy.Change, error) {
	// The file and the trust record change together, from values that nobody else is changing.
	unlock, err := store.Lock(w.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	w.load()
	if err := w.editable(key); err != nil {
		return nil, err
	}
	changes := w.Preview(key, edit)
	if err := w.refuseSecrets(key, changes); err != nil {
		return nil, err
	}
	if loosening := policy.Loosening(changes); len(loosening) > 0 {
		if err := w.Actor.RequirePerson("loosen the policy (" + loosening[0].Summary + ")"); err != nil {
			return nil, err
		}
	}
	if err := w.writeKey(key, edit(w.Declared.Values.Of(key))); err != nil {
		return nil, err
	}
	if w.Actor.IsAgent() {
		w.load()
		return changes, nil
	}
	trusted := policy.Values{}
	maps.Copy(trusted, w.trusted)
	trusted[key.Name] = edit(trusted.Of(key))
	return changes, w.saveTrust(trusted, policy.Loosening(changes))
}

// editable refuses to build on a file that was not read whole, since the edit would lose the rest.
func (w *Workspace) editable(key *policy.Key) error {
	file, _ := key.Location()
	doubts := slices.DeleteFunc(slices.Clone(w.Declared.Problems), func(p policy.Problem) bool {
		return p.File != w.TrustPath() && (p.File != file || !p.Unreadable() && (p.Key != key.Name || !key.IsList()))
	})
	return policy.Declared{Problems: doubts}.Err()
}

// refuseSecrets stands in for scrubbing, which would silently change a command or a rule.
func (w *Workspace) refuseSecrets(key *policy.Key, changes []policy.Change) error {
	if key.Paths || key == policy.ExceptionsKey {
		return nil
	}
	for _, change := range changes {
		if change.To != "" && w.Redaction().Redact(change.To) != change.To {
			return fmt.Errorf("%s was not changed: the value holds a secret or this machine's home folder, and %s/ is committed\nRefer to an environment variable instead, such as $HOME", key.Name, project.Folder)
		}
	}
	return nil
}

func (w *Workspace) writeKey(key *policy.Key, value policy.Value) error {
	file, _ := key.Location()
	err := store.File{Path: w.Tracked(file), Mode: store.Shared}.Update(func(old []byte) ([]byte, error) {
		return policy.Set(project.Folder+"/"+file, old, key, value)
	})
	attributes := w.Tracked(policy.AttributesFile)
	if _, missing := os.Lstat(attributes); err != nil || missing == nil || key.File == "" {
		return err
	}
	return store.File{Path: attributes, Mode: store.Shared}.Write(policy.Template(policy.AttributesFile))
}

// ChangeUser edits one key of the user's own policy, which applies to every project on the machine.
func ChangeUser(home string, by actor.Actor, key *policy.Key, edit Edit) (changes []policy.Change, err error) {
	if key.File != "" {
		return nil, fmt.Errorf("%s belongs to a project", key.Name)
	}
	if err := by.RequirePerson("change their own policy"); err != nil {
		return nil, err
	}
	path := UserPolicyPath(home)
	err = store.File{Path: path, Mode: store.Private}.Update(func(old []byte) ([]byte, error) {
		before := policy.ReadUser(path).Values.Of(key)
		changes = policy.Compare(policy.Values{key.Name: before}, policy.Values{key.Name: edit(before)})
		return policy.Set(path, append([]byte{}, old...), key, edit(before))
	})
	return changes, err
}
