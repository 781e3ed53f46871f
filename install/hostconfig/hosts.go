package hostconfig

// timeoutSeconds is above every deadline that the hook sets itself, because most hosts let a call run when a hook times out.
const timeoutSeconds = 30

// Hosts lists every host. In each list of events, the session's start and the before-tool event come first.
func Hosts() []Host {
	return []Host{
		{
			Name: "claude", Title: "Claude Code", programs: []string{"claude"},
			folder: ".claude", userFile: "settings.json", projectFile: ".claude/settings.json",
			format: settings{
				grouped: true, entry: claudeEntry,
				events: []string{"SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "ConfigChange"},
			},
			steps:     map[Level]string{Project: "Claude Code reads project hooks only when it starts at the top of the project."},
			obstacles: claudeObstacles,
		},
		{
			Name: "codex", Title: "Codex", programs: []string{"codex"},
			folder: ".codex", userFile: "hooks.json", projectFile: ".codex/hooks.json",
			format: settings{
				grouped: true, entry: claudeEntry,
				events: []string{"SessionStart", "PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"},
			},
			steps: map[Level]string{
				User:    "Codex skips a hook until you review it: start `codex` and trust guild's hooks (/hooks).",
				Project: "Codex skips a hook until each person reviews it: start `codex`, trust this folder, and trust guild's hooks (/hooks).",
			},
			obstacles: codexObstacles,
		},
		{
			Name: "gemini", Title: "Gemini CLI", programs: []string{"gemini"},
			folder: ".gemini", userFile: "settings.json", projectFile: ".gemini/settings.json",
			format: settings{
				grouped: true, entry: geminiEntry,
				events: []string{"SessionStart", "BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"},
			},
			steps: map[Level]string{
				User:    "Gemini CLI runs hooks only in a folder that you have trusted.",
				Project: "Gemini CLI reads project hooks only when it starts at the top of a project that you have trusted.",
			},
			obstacles: geminiObstacles,
		},
		{
			Name: "copilot", Title: "Copilot CLI", programs: []string{"copilot"},
			folder: ".copilot", userFile: "hooks/guild.json", projectFile: ".github/hooks/guild.json",
			format: settings{
				versioned: true, entry: copilotEntry,
				events: []string{"sessionStart", "preToolUse", "postToolUse", "postToolUseFailure", "userPromptSubmitted", "agentStop"},
			},
			steps:     map[Level]string{Project: "Copilot CLI runs project hooks only in a folder that you have trusted."},
			obstacles: copilotObstacles,
		},
		{
			Name: "opencode", Title: "OpenCode", programs: []string{"opencode"},
			folder: ".config/opencode", userFile: "plugins/guild.js", projectFile: ".opencode/plugins/guild.js",
			format: plugin{}, obstacles: openCodeObstacles,
		},
		{
			Name: "cursor", Title: "Cursor", programs: []string{"cursor", "cursor-agent"},
			folder: ".cursor", userFile: "hooks.json", projectFile: ".cursor/hooks.json",
			format: settings{
				versioned: true, entry: cursorEntry,
				events: []string{"sessionStart", "preToolUse", "postToolUse", "postToolUseFailure", "beforeSubmitPrompt", "stop"},
			},
			steps: map[Level]string{
				User:    "Cursor support follows its documentation and has not been run: check that `guild doctor` sees it running.",
				Project: "Cursor runs project hooks only in a trusted workspace. Its support has not been run: check that `guild doctor` sees it running.",
			},
			obstacles: func(site) []obstacle { return nil },
		},
	}
}

// entry is one hook as any host spells it.
type entry struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
	OnFailure  string `json:"onFailure,omitempty"`
}

func claudeEntry(c command) entry {
	e := entry{Type: "command", Command: c.native(), Timeout: timeoutSeconds}
	// On any other event, a failure that blocks would loop Stop or lock the person out.
	if c.gates {
		e.OnFailure = "block"
	}
	return e
}

// geminiName is how Gemini's settings refer to the hooks.
const geminiName = "guild"

func geminiEntry(c command) entry {
	e := entry{Name: geminiName, Type: "command", Command: c.posix(), Timeout: timeoutSeconds * 1000}
	if c.windows {
		e.Command = c.powerShell()
	}
	return e
}

func copilotEntry(c command) entry {
	return entry{Type: "command", Bash: c.posix(), PowerShell: c.powerShell(), TimeoutSec: timeoutSeconds}
}

// cursorEntry has no failClosed, under which Cursor takes silence for a refusal.
func cursorEntry(c command) entry { return entry{Command: c.native(), Timeout: timeoutSeconds} }
