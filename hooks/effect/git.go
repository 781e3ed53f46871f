package effect

// GitOp is what a git command does, whichever verb spells it.
type GitOp string

// The operations.
const (
	// Stage changes the index: add, rm, mv and their plumbing.
	Stage GitOp = "stage"
	// Commit records the index, or Paths, or with All every tracked edit.
	Commit GitOp = "commit"
	Push   GitOp = "push"
	// Stash puts edits aside; ApplyStash brings them back.
	Stash      GitOp = "stash"
	ApplyStash GitOp = "apply-stash"
	// Discard overwrites the uncommitted edits under Paths, or all of them.
	Discard GitOp = "discard"
	// Clean deletes the files that `git clean -n` with Args lists.
	Clean     GitOp = "clean"
	DropStash GitOp = "drop-stash"
	// DropBranch deletes or overwrites the branches in Refs without git's own check.
	DropBranch GitOp = "drop-branch"
	// DropWorktree removes the work trees in Paths without git's own check.
	DropWorktree GitOp = "drop-worktree"
	// DropHistory rewrites history or destroys the means to recover it.
	DropHistory GitOp = "drop-history"
	// Alter is any other change to the repository or its work tree.
	Alter GitOp = "alter"
)

// Git is one git operation. It runs in the effect's Dir, after every -C.
type Git struct {
	Op GitOp `json:"op"`
	// Verb and Args are the subcommand and its arguments, with aliases expanded.
	Verb string   `json:"verb"`
	Args []string `json:"-"`
	// Paths are pathspecs as given.
	Paths []string `json:"paths,omitempty"`
	// All is commit -a, add -A or -u, or push --all or --mirror.
	All bool `json:"all,omitempty"`
	// Untracked and Ignored say that such files are staged or stashed too.
	Untracked bool `json:"untracked,omitempty"`
	Ignored   bool `json:"ignored,omitempty"`
	// KeepsIndex marks a Discard that restores from the index, so staged edits survive.
	KeepsIndex bool `json:"keeps_index,omitempty"`

	// Message is a commit's -m paragraphs, or what -F reads when the call itself supplies it.
	Message string `json:"-"`
	// MessageFile is the resolved path of any other -F.
	MessageFile string `json:"message_file,omitempty"`
	Amend       bool   `json:"amend,omitempty"`
	// Include is commit -i: Paths are committed with the index, not in place of it.
	Include bool `json:"include,omitempty"`

	Remote string `json:"remote,omitempty"`
	// Refs are a push's refspecs as given, with --delete spelled ":NAME", or branch names.
	Refs []string `json:"refs,omitempty"`
	// Force is --force; Lease is --force-with-lease; Prune is --prune or --mirror.
	Force bool `json:"force,omitempty"`
	Lease bool `json:"lease,omitempty"`
	Prune bool `json:"prune,omitempty"`
	Tags  bool `json:"tags,omitempty"`
}
