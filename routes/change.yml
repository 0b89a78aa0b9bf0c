description: Implement the issue, then review the pull request.
steps:
  - id: implement
    role: implement
