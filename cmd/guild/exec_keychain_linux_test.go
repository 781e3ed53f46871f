//go:build interop

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestInteropKeychain needs what testdata/keychain/setup.sh installs.
func TestInteropKeychain(t *testing.T) {
	testscript.Run(t, storyParams("../../testdata/keychain"))
}
