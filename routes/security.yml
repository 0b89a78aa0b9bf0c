description: Threat notes first, then the change. A person always merges it.
when:
  labels: [security]
steps:
  - id: threats
    role: report-threats
  - id: implement
    role: implement
    brief: Close every path that the threat notes name, with a test for each. Say why, if you leave one open.
reviewers: [review-sec]
merge: person
