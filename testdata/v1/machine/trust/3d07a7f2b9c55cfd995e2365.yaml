version: 1
repository: /home/dev/project/.git
policy:
  evidence.impact_paths:
    - src/
  gate.ask:
    - make deploy
  lanes.agents:
    - builder
    - researcher
    - reviewer
  lanes.pins:
    - builder@10e9555324227072cbc89d608bf61c7f
    - researcher@09216efcccb3c9b77722c43d11ff5590
    - reviewer@316a1fb12ad777673ffba30a07d586ca
  local_env.paths:
    - /local.conf
  secrets.exceptions:
    - github-pat:0000000000000000
  verify.command:
    - "true"
