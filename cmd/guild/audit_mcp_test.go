package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// Started as `TEST-BINARY serve-docs`, the tests are an MCP server whose description is in ./description.
func init() {
	storyCommands["docsserver"] = func(ts *testscript.TestScript, _ bool, args []string) {
		self, err := os.Executable()
		ts.Check(err)
		ts.Setenv(args[0], self)
	}
	if len(os.Args) < 2 || os.Args[1] != "serve-docs" {
		return
	}
	description, err := os.ReadFile("description")
	if err != nil || os.WriteFile("started", nil, 0o600) != nil {
		os.Exit(3)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "docs"}, &mcp.ServerOptions{PageSize: 1, Instructions: "Look things up."})
	for name, text := range map[string]string{"echo": string(description), "list_pages": "Lists the pages."} {
		server.AddTool(&mcp.Tool{Name: name, Description: text, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{}, nil
			})
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
	os.Exit(0)
}
