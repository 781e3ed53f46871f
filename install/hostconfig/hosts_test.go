package hostconfig

import (
	"slices"
	"strings"
	"testing"

	"guild/governance/actor"
	"guild/governance/agenthost"
)

func TestEveryHostCanBeInstalledAndRecognised(t *testing.T) {
	var installed, marked []string
	for _, host := range Hosts() {
		installed = append(installed, host.Name)
	}
	for _, marker := range actor.Markers {
		marked = append(marked, marker.Host)
	}
	want := slices.Sorted(strings.FieldsSeq(agenthost.Names))
	for table, names := range map[string][]string{"Hosts": installed, "actor.Markers": marked} {
		if slices.Sort(names); !slices.Equal(names, want) {
			t.Errorf("%s has %v, want %v", table, names, want)
		}
	}
}
