package githooks

import (
	"fmt"
	"os"
	"strings"

	"guild/governance/finding"
	"guild/install/txn"
)

// The config is edited as text, by whole sections, so that a change is one step of a transaction.

const hookPrefix = "guild-"

func configValue(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}

func header(name, subsection string) string { return "[" + name + " " + configValue(subsection) + "]" }

func section(name, subsection string, settings ...string) string {
	return seal(header(name, subsection) + "\n\t" + marker + "\n\t" + strings.Join(settings, "\n\t") + "\n")
}

// removeSection is a shell word that holds the command to remove a section.
func removeSection(name string) string {
	return finding.ShellWord("git config --remove-section " + finding.ShellWord(name))
}

func (p *planner) configHooks(events []string) string {
	var sections strings.Builder
	for _, event := range events {
		// Git appends the hook's arguments to the line.
		command := p.locateOrBlock(removeSection("hook."+hookPrefix+event)) + "; exec " + handler(event)
		sections.WriteString(section("hook", hookPrefix+event, "command = "+configValue(command), "event = "+event))
	}
	return sections.String()
}

// blocks cuts a config before every line that is not indented, which leaves each section of guild's whole.
func blocks(config string) []string {
	var all []string
	start, end := 0, 0
	for line := range strings.Lines(config) {
		if end > 0 && line[0] != '\t' && line[0] != ' ' {
			all, start = append(all, config[start:end]), end
		}
		end += len(line)
	}
	return append(all, config[start:])
}

func isOwnSection(block string) bool {
	return strings.HasPrefix(block, "[") && ownershipOfText(strings.TrimRight(block, " \t\r\n")+"\n") == txn.Own
}

// split parts a config into guild's intact sections and the rest.
func split(config string) (own, rest string) {
	var parts [2]strings.Builder
	for _, block := range blocks(config) {
		if isOwnSection(block) {
			parts[0].WriteString(strings.ReplaceAll(strings.TrimRight(block, " \t\r\n")+"\n", "\r\n", "\n"))
		} else {
			parts[1].WriteString(block)
		}
	}
	return parts[0].String(), parts[1].String()
}

func stripSections(config []byte) ([]byte, error) {
	_, rest := split(string(config))
	return []byte(rest), nil
}

func appendLines(text, lines string) string {
	if text != "" && lines != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + lines
}

func (p *planner) readConfig() (string, error) {
	content, err := p.Read(p.config())
	for _, block := range blocks(string(content)) {
		for _, event := range allEvents() {
			if !strings.HasPrefix(block, header("hook", hookPrefix+event)) {
				continue
			}
			p.found[event] = true
			if !isOwnSection(block) {
				p.edited[event] = true
				p.Preserve(p.config(), txn.Edited, "its section hook."+hookPrefix+event+" is not as guild wrote it")
			}
		}
		if strings.HasPrefix(block, header("includeIf", everywhere)) && ownershipOfText(block) == txn.Edited {
			p.Preserve(p.config(), txn.Edited, "its section includeIf."+everywhere+" is not as guild wrote it")
		}
	}
	return string(content), err
}

func (p *planner) writeConfig(config, sections string) error {
	own, rest := split(config)
	// The last setting wins, so an include must follow every other core.hooksPath.
	_, later, _ := strings.Cut(strings.ToLower(config), ownHooks[1:]+"/"+redirectFile)
	if own == sections && !strings.Contains(later, "hookspath") && !strings.Contains(later, "[include") {
		return nil
	}
	lock := p.Resolve(p.config()) + ".lock"
	if _, err := os.Lstat(lock); err == nil {
		return fmt.Errorf("git is writing its config; if no git is running, remove %s", lock)
	}
	if sections == "" {
		return p.originals().Restore(p.config(), stripSections)
	}
	return p.originals().Edit(p.config(), []byte(appendLines(rest, sections)), 0, stripSections)
}
