description: Split the issue into a story of sub-issues, which a writer approves once.
when:
  labels: [plan]
steps:
  - id: split
    role: report-plan
  - id: story
    action: story
  - id: post
    action: comment
