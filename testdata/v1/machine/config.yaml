version: 1
gate:
  deny:
    - make wipe
