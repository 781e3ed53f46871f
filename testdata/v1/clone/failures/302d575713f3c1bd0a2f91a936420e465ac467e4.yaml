version: 1
id: 302d575713f3-prvb5d
kind: partial
result: failed
reason: the command exited with status 1
tree: 302d575713f3c1bd0a2f91a936420e465ac467e4
command: "false"
command_sha256: fcbcf165908dd18a9e49f7ff27810176db8e9f63b4352213741664245224f8aa
exit_code: 1
tests: null
goal: greet-the-world-eaqluv
goal_fingerprint: cca7bd9770bcec5a80e94cdde90a7e23
by:
  owner: dev@example.com
at: 2027-01-02T04:39:14.629600574Z
milliseconds: 3
machine: 355b74dff6b32d85dced0a96f36a9f22
seal: 2e7c1c3a23e41ffdbb1e942df95e23db
