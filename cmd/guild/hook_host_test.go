package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/sjson"
)

func init() {
	storyCommands["hostevent"] = hostEventCommand
	storyCommands["requestid"] = requestIDCommand
}

// hostEventCommand is `hostevent HOST/PAYLOAD [FIELD=TEXT]...`: it sends a payload of
// testdata/payloads to `guild hook`, moved to the current directory and with fields
// changed. Setting $SESSION gives another session. With `!`, the hook must exit non-zero.
func hostEventCommand(ts *testscript.TestScript, wantFailure bool, args []string) {
	captured, err := os.ReadFile(filepath.Join("..", "..", "testdata", "payloads", args[0]+".json"))
	ts.Check(err)
	payload := strings.ReplaceAll(string(captured), "/home/dev/project", ts.MkAbs("."))
	payload = regexp.MustCompile(`("(?:session_id|sessionId|sessionID|conversation_id)": ")[^"]*`).ReplaceAllString(payload, "${1}one"+ts.Getenv("SESSION"))
	for _, change := range args[1:] {
		field, text, _ := strings.Cut(change, "=")
		payload, err = sjson.Set(payload, field, text)
		ts.Check(err)
	}
	file := filepath.Join(ts.Getenv("WORK"), "payload.json")
	ts.Check(os.WriteFile(file, []byte(payload), 0o600))
	folder, name, _ := strings.Cut(args[0], "/")
	event, _, _ := strings.Cut(name, "-")
	caller := strings.Replace(folder, "copilot-via-claude-settings", "claude", 1)
	if err := ts.Exec("sh", "-c", `exec guild hook "$1" "$2" <"$3"`, "sh", caller, event, file); (err != nil) != wantFailure {
		ts.Fatalf("the hook ended with: %v", err)
	}
}

// requestIDCommand is `requestid VAR`: the id that the last command told an agent to have approved.
func requestIDCommand(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(`guild approve ([0-9a-f]{8})`).FindStringSubmatch(ts.ReadFile("stdout") + ts.ReadFile("stderr"))
	if match == nil {
		ts.Fatalf("the output names no request")
	}
	ts.Setenv(args[0], match[1])
}
