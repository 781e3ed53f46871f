# guild reads what is staged from git, so it takes no file names and runs on every commit.
- id: guild
  name: guild
  description: Check the staged change for secrets, local files, scope, evidence and loosened rules.
  entry: guild guard --action commit
  language: golang
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"

- id: guild-system
  name: guild
  description: The same check, with the guild on PATH.
  entry: guild guard --action commit
  language: system
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"

- id: guild-message
  name: guild (commit message)
  description: Check the commit message in a project that has .guild/.
  entry: guild hook git commit-msg
  language: golang
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
