version: 1
id: "36463812"
time: 2027-01-02T04:39:14Z
host: codex
session: 324a3ec571f69cad
check: gate
rule: project-ask
subject: make deploy
reason: the project's gate.ask lists `make deploy`
expires: 2027-01-03T04:39:14Z
digest: 36463812ddfaa19f04cd7699bd0caa44551c1bc8425ffa8892ec5e4c504b2d1b
