# After an edit, a person runs: guild lane pin builder
version: 1
description: Edits the project and runs commands, without web tools.
tools:
  - Read
  - Edit
  - Bash
  - KillShell # these two end its background commands
  - TaskStop
  - mcp__guild__*
  - guild_wiki_search # OpenCode's name for one of those
paths: ["*"]
# network: [registry.npmjs.org]   # hosts that its commands may name
# secrets: [STAGING_TOKEN]        # for guild exec --secret
# delegates: [tests-only]         # lanes whose parent is builder
# expires: 2030-01-31
# calls: 500                      # in one agent session
