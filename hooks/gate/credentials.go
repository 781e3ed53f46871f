package gate

import (
	"context"

	"guild/hooks/call"
	"guild/registry/workspace"
)

// CredentialStores lists the places whose reading the gate asks about, so that the kernel sandbox can hide the same ones.
func CredentialStores(w *workspace.Workspace) []string {
	return newCase(context.Background(), w, call.Call{}).credentialStores()
}
