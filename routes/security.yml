description: Threat notes first, then the change. A person always merges it.
when:
  labels: [security]
steps:
  - id: threats
    role: report-threats
    confidential: true
  - id: implement
    role: implement
    confidential: true
    brief: >-
      Close every path that the threat notes name, with a test for each. If you were not given the notes, first trace
      what an attacker controls yourself. Name a path that you leave open only in `risks`: the rest may be public.
reviewers: [review-sec]
merge: person
