version: 1
id: review-9d159230fff0-slmcnb
kind: review
note: Read the greeting
change: 9d159230fff060ae426504829d38a7b3
by:
  owner: dev@example.com
  agent: claude
  session: c73f5aae65bb20ca
at: 2027-01-02T04:39:14Z
seal: ebc923355717ca959e1606fb003f0787
