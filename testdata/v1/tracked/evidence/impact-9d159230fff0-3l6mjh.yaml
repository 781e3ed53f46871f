version: 1
id: impact-9d159230fff0-3l6mjh
kind: impact
note: Changes one greeting
change: 9d159230fff060ae426504829d38a7b3
files:
  - path: src/a.txt
    mode: "100644"
    blob: a5c19667710254f835085b99726e523457150e03
by:
  owner: dev@example.com
at: 2027-01-02T04:39:14Z
seal: 47a6d55088c8bea6fc8b5a546c74577c
