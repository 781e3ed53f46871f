package policy

// Exec holds the settings of the kernel sandbox.
type Exec struct{}

var execKeys []*Key
