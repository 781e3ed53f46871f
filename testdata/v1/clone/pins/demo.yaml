version: 1
pinned:
  server: demo
  launches:
    - sha256: b42adfb9cf97145cb78580b90eb19b90cdc96c4fe89708960380ce15eb3d2bbe
      text: docs.example
  listing:
    tools:
      echo:
        sha256: 21d9bab2d4794184cc6dd943dd49415c4c727acf3b3aca235fa37038b8631ebd
        text: Repeats text.
listed:
  tools:
    echo:
      sha256: 21d9bab2d4794184cc6dd943dd49415c4c727acf3b3aca235fa37038b8631ebd
      text: Repeats text.
