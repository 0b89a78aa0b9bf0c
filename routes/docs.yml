description: Write documentation that is checked against the source.
when:
  types: [docs]
steps:
  - id: write
    role: write-docs
