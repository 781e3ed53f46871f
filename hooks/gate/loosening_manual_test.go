package gate

import (
	"os"
	"strings"
	"testing"
)

// The manual is generated from the command tree, which the gate cannot import.
// A command or flag that was renamed there would slip past the gate.
func TestPersonVerbsAreCommands(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, verb := range personVerbs {
		_, rest, found := strings.Cut(strings.ReplaceAll(string(manual), "\r\n", "\n"), "# guild "+verb.words+"\n")
		section, _, _ := strings.Cut(rest, "\n##")
		if !found || verb.flag != "" && !strings.Contains(section, "\n   --"+verb.flag+" ") {
			t.Errorf("the manual has no %+v", verb)
		}
	}
}
