version: 1
id: greet-the-world-eaqluv
title: Greet the world
scope:
  - /src/
acceptance:
  - It greets
risk: low
fingerprint: cca7bd9770bcec5a80e94cdde90a7e23
holder:
  owner: dev@example.com
base: 3fd68206772eebfa8d427da60499935d672ba52e
started:
  by:
    owner: dev@example.com
  at: 2027-01-02T04:39:14Z
  fingerprint: cca7bd9770bcec5a80e94cdde90a7e23
confirmed:
  by:
    owner: dev@example.com
  at: 2027-01-02T04:39:14Z
  fingerprint: cca7bd9770bcec5a80e94cdde90a7e23
