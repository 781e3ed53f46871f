# guild's policy for this repository. Commit it: it binds every clone and CI.
# Tightening applies at once. Loosening, and any command named here, waits until
# a person runs `guild trust` on each machine. `guild config get` lists all keys.
version: 1

# What agents may do. full: anything that is not destructive. sandbox: write only
# in the workspace, and ask before an unlisted program. read: only read.
tier: full

verify:
  # The command that proves work is done. guild runs it for a completion claim.
  command: "true"

commit:
  # This machine's home folder in added text: off, warn or block.
  home_paths: block
  message:
    # A message that says nothing, such as "wip": off, warn or block.
    vague: warn

gate:
  # Commands of your own to stop or to confirm, such as "npm publish".
  deny: []
  ask:
    - make deploy
  # Paths that agents may not write, in gitignore syntax.
  protected_paths: []

network:
  # Where tool calls may connect: open, public, local or none.
  mode: open
evidence:
  impact_paths:
    - src/
lanes:
  agents:
    - builder
    - researcher
    - reviewer
  pins:
    - builder@10e9555324227072cbc89d608bf61c7f
    - researcher@09216efcccb3c9b77722c43d11ff5590
    - reviewer@316a1fb12ad777673ffba30a07d586ca
