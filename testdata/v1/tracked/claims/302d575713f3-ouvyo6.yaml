version: 1
id: 302d575713f3-ouvyo6
kind: completion
result: passed
tree: 302d575713f3c1bd0a2f91a936420e465ac467e4
command: "true"
command_sha256: b5bea41b6c623f7c09f1bf24dcae58ebab3c0cdd90ad966bc43a45b44867e12b
exit_code: 0
tests: null
goal: greet-the-world-eaqluv
goal_fingerprint: cca7bd9770bcec5a80e94cdde90a7e23
by:
  owner: dev@example.com
at: 2027-01-02T04:39:14.674715531Z
milliseconds: 1
machine: 355b74dff6b32d85dced0a96f36a9f22
seal: 603432357032fd425f21793a9ed89fa9
