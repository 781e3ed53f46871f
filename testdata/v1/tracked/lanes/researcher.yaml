# After an edit, a person runs: guild lane pin researcher
version: 1
description: Reads the project and the web, and changes nothing.
tools:
  - Read
  - WebFetch
  - WebSearch
  - Bash(cat *)
  - Bash(cd *)
  - Bash(cut *)
  - Bash(diff *)
  - Bash(echo *)
  - Bash(find *)
  - Bash(grep *)
  - Bash(head *)
  - Bash(ls *)
  - Bash(nl *)
  - Bash(pwd)
  - Bash(rg *)
  - Bash(sed -n *)
  - Bash(sort *)
  - Bash(tail *)
  - Bash(test *)
  - Bash([ *)
  - Bash(tr *)
  - Bash(true)
  - Bash(uniq *)
  - Bash(wc *)
  - Bash(guild wiki list *)
  - Bash(guild wiki search *)
  - Bash(guild wiki show *)
  - mcp__guild__*
  - guild_wiki_search # OpenCode's name for one of those
network: ["*"]
