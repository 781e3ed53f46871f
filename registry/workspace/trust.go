package workspace

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"guild/governance/policy"
	"guild/governance/project"
	"guild/governance/store"
)

type trustRecord struct {
	// Repository is for a person who looks in the folder.
	Repository string        `yaml:"repository"`
	Policy     policy.Values `yaml:"policy"`
}

func (r trustRecord) validate() error {
	for _, key := range policy.Keys() {
		for _, item := range r.Policy[key.Name] {
			if _, err := key.Parse(item); err != nil {
				return err
			}
		}
	}
	return nil
}

// TrustPath is where this machine records what a person trusted for this clone.
func (w *Workspace) TrustPath() string {
	return filepath.Join(w.Home, "trust", w.CloneKey()+".yaml")
}

// TrustRecord returns the bytes at TrustPath that trust the values, for a caller that writes them in a transaction.
func (w *Workspace) TrustRecord(values policy.Values) ([]byte, error) {
	// Merging values with themselves drops the defaults, which keeps the record quick to read.
	return w.trustFile().Encode(trustRecord{Repository: w.CommonDir, Policy: policy.InForce(values, values)})
}

func (w *Workspace) trustFile() store.File {
	return store.File{Path: w.TrustPath(), Mode: store.Private}
}

// Pending lists what the project's files loosen and no person has trusted here.
func (w *Workspace) Pending() []policy.Change {
	return policy.Loosening(policy.Compare(w.trusted, w.Declared.Values))
}

// Notice is one line about pending changes, or "" if there are none.
func (w *Workspace) Notice() string {
	pending := w.Pending()
	if len(pending) == 0 {
		return ""
	}
	// Only keys are named: the values are untrusted text, and agents read this line.
	more := ""
	if slices.ContainsFunc(pending, func(c policy.Change) bool { return c.Key != pending[0].Key }) {
		more = " and more"
	}
	return fmt.Sprintf("%s/ changes %s%s; that waits until a person runs `guild trust`", project.Folder, pending[0].Key, more)
}

// Trust accepts the project's files as they were when the workspace was opened.
func (w *Workspace) Trust() error {
	if err := w.Actor.RequirePerson("trust a policy"); err != nil {
		return err
	}
	files := w.Declared
	files.Problems = slices.DeleteFunc(slices.Clone(files.Problems), func(p policy.Problem) bool { return p.File == w.TrustPath() })
	if err := files.Err(); err != nil {
		return err
	}
	if err := w.trustFile().Save(trustRecord{Repository: w.CommonDir, Policy: policy.InForce(files.Values, files.Values)}); err != nil {
		return err
	}
	w.load()
	return nil
}

// Edit turns a key's value into its new one.
type Edit func(policy.Value) policy.Value

// Replace is the Edit that sets a value.
func Replace(value policy.Value) Edit { return func(policy.Value) policy.Value { return value } }

// Add is the Edit that appends items which a list lacks.
func Add(items ...string) Edit {
	return func(list policy.Value) policy.Value {
		list = slices.Clone(list)
		for _, item := range items {
			if !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
}

// Remove is the Edit that takes items out of a list.
func Remove(items ...string) Edit {
	return func(list policy.Value) policy.Value {
		return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(items, item) })
	}
}

// Preview lists what an edit would change in the project's files and in the policy in force.
func (w *Workspace) Preview(key *policy.Key, edit Edit) []policy.Change {
	var changes []policy.Change
	for _, values := range []policy.Values{w.Declared.Values, policy.InForce(w.Declared.Values, w.trusted)} {
		before := values.Of(key)
		for _, change := range policy.Compare(policy.Values{key.Name: before}, policy.Values{key.Name: edit(before)}) {
			if !slices.Contains(changes, change) {
				changes = append(changes, change)
			}
		}
	}
	return changes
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
	if loosening := policy.Loosening(changes); len(loosening) > 0 {
		if err := w.Actor.RequirePerson("loosen the policy (" + loosening[0].Summary + ")"); err != nil {
			return nil, err
		}
	}
	if err := w.writeKey(key, edit(w.Declared.Values.Of(key))); err != nil {
		return nil, err
	}
	if !w.Actor.IsAgent() {
		trusted := policy.Values{}
		maps.Copy(trusted, w.trusted)
		trusted[key.Name] = edit(trusted.Of(key))
		if err := w.trustFile().Save(trustRecord{Repository: w.CommonDir, Policy: trusted}); err != nil {
			return nil, err
		}
	}
	w.load()
	return changes, nil
}

// editable refuses to build on a file that was not read whole, since the edit would lose the rest.
func (w *Workspace) editable(key *policy.Key) error {
	file, _ := key.Location()
	doubts := slices.DeleteFunc(slices.Clone(w.Declared.Problems), func(p policy.Problem) bool {
		return p.File != w.TrustPath() && (p.File != file || !p.Unreadable() && (p.Key != key.Name || !key.IsList()))
	})
	return policy.Declared{Problems: doubts}.Err()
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
