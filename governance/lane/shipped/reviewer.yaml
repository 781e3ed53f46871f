# After an edit, a person runs: guild lane pin reviewer
version: 1
description: Reads the project and its history, and changes nothing.
tools:
  - Read
  - Bash(git blame *)
  - Bash(git diff *)
  - Bash(git grep *)
  - Bash(git log *)
  - Bash(git ls-files *)
  - Bash(git merge-base *)
  - Bash(git rev-parse *)
  - Bash(git show *)
  - Bash(git status *)
  - Bash(cat *)
  - Bash(cd *)
  - Bash(echo *)
  - Bash(find *)
  - Bash(grep *)
  - Bash(head *)
  - Bash(ls *)
  - Bash(nl *)
  - Bash(pwd)
  - Bash(rg *)
  - Bash(sed -n *)
  - Bash(tail *)
  - Bash(wc *)
  - Bash(guild wiki search *)
  - Bash(guild wiki show *)
  - mcp__guild__*
  - guild_wiki_search # OpenCode's name for one of those
