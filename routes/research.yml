description: Three viewpoints in parallel, and their synthesis as a comment. No pull request.
when:
  labels: [research]
steps:
  - id: viewpoints
    parallel:
      - id: code
        role: report-viewpoint
        brief: How does it work today? Trace the code and its tests, and name the constraints that they impose.
      - id: options
        role: report-viewpoint
        brief: What could be done? Compare the real options, doing nothing among them, by cost and by benefit.
      - id: sceptic
        role: report-viewpoint
        brief: What would go wrong? Test the issue's premises, and look for breakage, abuse and lasting upkeep.
  - id: synthesis
    role: report-synthesis
  - id: post
    action: comment
