package hostconfig

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"guild/governance/project"
	"guild/governance/store"
)

// readJSON decodes what it can of a host's file. One that the host cannot read either switches nothing off.
func readJSON[T any](path string) (value T) {
	if content, err := store.Read(path); err == nil {
		if f, err := parseJSON(content); err == nil {
			_ = json.Unmarshal(standard(f.root.Value), &value)
		}
	}
	return value
}

// switchedOff finds the setting in the last of the files that has it, as hosts let later files override.
func switchedOff(setting string, isOn func(path string) *bool, paths ...string) []obstacle {
	for _, path := range slices.Backward(paths) {
		switch on := isOn(path); {
		case on == nil:
		case *on:
			return nil
		default:
			return []obstacle{{"hooks-off", path, setting + " turns every hook off, guild's too", "Remove that setting."}}
		}
	}
	return nil
}

func allHooksDisabled(paths ...string) []obstacle {
	return switchedOff(`"disableAllHooks": true`, func(path string) *bool {
		disabled := readJSON[struct{ DisableAllHooks *bool }](path).DisableAllHooks
		if disabled == nil {
			return nil
		}
		return new(!*disabled)
	}, paths...)
}

func (s site) claudeFiles() []string {
	return []string{filepath.Join(s.root, ".claude", "settings.json"), filepath.Join(s.root, ".claude", "settings.local.json")}
}

func claudeObstacles(s site) []obstacle {
	return allHooksDisabled(slices.Insert(s.claudeFiles(), 0, filepath.Join(s.folder, "settings.json"))...)
}

func copilotObstacles(s site) []obstacle {
	own := filepath.Join(s.root, ".github", "copilot")
	found := slices.Concat(
		allHooksDisabled(s.claudeFiles()...),
		allHooksDisabled(filepath.Join(s.folder, "settings.json"), filepath.Join(own, "settings.json"), filepath.Join(own, "settings.local.json")),
	)
	config := filepath.Join(s.folder, "config.json")
	trusted := readJSON[struct{ TrustedFolders []string }](config).TrustedFolders
	if _, err := os.Stat(config); err == nil && s.targets[0].Level == Project && !slices.ContainsFunc(trusted, s.within) {
		found = append(found, obstacle{"untrusted-folder", config, "Copilot CLI skips project hooks here, because the folder is not trusted", "Start `copilot` here and trust the folder."})
	}
	return found
}

type geminiHooks struct {
	Enabled  *bool
	Disabled []string
}

func geminiObstacles(s site) []obstacle {
	read := func(path string) geminiHooks { return readJSON[struct{ HooksConfig geminiHooks }](path).HooksConfig }
	files := []string{filepath.Join(s.folder, "settings.json"), filepath.Join(s.root, ".gemini", "settings.json")}
	found := switchedOff(`"hooksConfig": {"enabled": false}`, func(path string) *bool { return read(path).Enabled }, files...)
	for _, path := range files {
		if slices.Contains(read(path).Disabled, geminiName) {
			found = append(found, obstacle{"hooks-off", path, "hooksConfig.disabled lists guild", "In Gemini CLI, run: /hooks enable " + geminiName})
		}
	}
	// The most specific folder decides.
	trust := cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(s.folder, "trustedFolders.json"))
	nearest, folders := "", readJSON[map[string]string](trust)
	for folder := range folders {
		if s.within(folder) && len(folder) > len(nearest) {
			nearest = folder
		}
	}
	if folders[nearest] == "DO_NOT_TRUST" {
		found = append(found, obstacle{"untrusted-folder", trust, "Gemini CLI runs tools but no hook here, because the folder is marked untrusted", "In Gemini CLI, run /permissions and trust the folder."})
	}
	return found
}

func openCodeObstacles(site) []obstacle {
	if value := strings.ToLower(os.Getenv("OPENCODE_PURE")); value != "1" && value != "true" {
		return nil
	}
	return []obstacle{{"hooks-off", "", "OPENCODE_PURE is set, so OpenCode loads no plugin", "Unset the variable."}}
}

// within reports whether the project is in a folder.
func (s site) within(folder string) bool {
	_, inside := project.Below(project.Physical(folder), s.root)
	return inside
}
