package gate_test

import (
	"path/filepath"
	"testing"
)

func TestChainedHooksAreProtected(t *testing.T) {
	f := newFixture(t)
	f.expectAll("deny git-hooks", "echo > .git/hooks.guild/pre-commit", "rm -rf .git/hooks.guild")
	f.write("lefthook-local.yml", "colors: false\n")
	f.expectAll("pass", "rm lefthook-local.yml")
	f.write("lefthook-local.yml", `rc: '"${0%/*}/../guild/hooks/lefthook.sh"'`)
	f.expectAll("deny git-hooks", "rm lefthook-local.yml", "sed -i /rc/d lefthook-local.yml")
}

func TestMovedHostSettingsAreProtected(t *testing.T) {
	f := newFixture(t)
	for variable, name := range map[string]string{
		"CLAUDE_CONFIG_DIR": "/settings.json", "CODEX_HOME": "/config.toml", "COPILOT_HOME": "/settings.json",
		"GEMINI_CLI_HOME": "/.gemini/trustedFolders.json", "GEMINI_CLI_TRUSTED_FOLDERS_PATH": "", "XDG_CONFIG_HOME": "/opencode/plugins/guild.js",
	} {
		command := "echo > ~/" + variable + name
		f.expectAll("pass", command)
		t.Setenv(variable, filepath.Join(f.home, variable))
		f.expectAll("deny host-settings", command)
	}
}

func TestReadTierRunsReportingVerbs(t *testing.T) {
	f := newFixture(t)
	f.write(".guild/config.yaml", "version: 1\ntier: read\n")
	f.expectAll("pass", "guild wiki show a", "guild wiki list", "guild lane show a", "guild attest verify")
	f.expectAll("deny tier-read", "guild wiki promote a", "guild goal close")
}

func TestMovedHostLoginsAreSecret(t *testing.T) {
	f := newFixture(t)
	for variable, name := range map[string]string{"CLAUDE_CONFIG_DIR": "/.credentials.json", "CODEX_HOME": "/auth.json", "GEMINI_CLI_HOME": "/.gemini/oauth_creds.json"} {
		command := "cat ~/" + variable + name
		f.expectAll("pass", command)
		t.Setenv(variable, filepath.Join(f.home, variable))
		f.expectAll("ask secret-read", command)
	}
}
