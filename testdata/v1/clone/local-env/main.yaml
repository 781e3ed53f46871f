version: 1
paths:
  - local.conf
