package policy

// Verify says how work is proved done.
type Verify struct {
	Command string
}

// Evidence holds the settings of goals, impact notes and reviews.
type Evidence struct{}

// VerifyCommandKey is the key that `guild install` proposes a value for.
var VerifyCommandKey = &Key{
	Name: "verify.command", Kind: Command,
	Doc:   "The command that a completion claim runs, from the project's root.",
	Apply: func(p *Policy, v Value) { p.Verify.Command = v.Text() },
}

var evidenceKeys = []*Key{VerifyCommandKey}
