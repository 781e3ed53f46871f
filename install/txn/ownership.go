package txn

import "slices"

// Ownership says whose a target is. Only what is absent or guild's own is ever overwritten.
type Ownership string

// The ownerships.
const (
	Unclaimed Ownership = "absent"
	Own       Ownership = "guild"
	Edited    Ownership = "edited"
	Foreign   Ownership = "foreign"
	Ambiguous Ownership = "ambiguous"
)

// Preserved is a target that a plan keeps as it is, and tells the user about.
type Preserved struct {
	Path      string    `json:"path"`
	Ownership Ownership `json:"ownership"`
	Detail    string    `json:"detail"`
}

// Preserve records that a target is not guild's to change.
func (p *Plan) Preserve(path string, ownership Ownership, detail string) {
	if kept := (Preserved{path, ownership, detail}); !slices.Contains(p.Preserved, kept) {
		p.Preserved = append(p.Preserved, kept)
	}
}
