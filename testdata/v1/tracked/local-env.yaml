# Machine-only files, in gitignore syntax. guild keeps them and their values out
# of commits and stops agents from destroying them. This list holds paths only.
# Change it with `guild local-env --allow PATH` and `--revoke PATH`.
version: 1
paths:
  - /local.conf
