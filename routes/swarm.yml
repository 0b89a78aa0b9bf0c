description: Waves of fixes, with one agent for each component, in one pull request. Features only once approved.
steps:
  - id: fixes
    each: component
    role: mend-component
    waves: 3
  - id: post
    action: comment
  - id: go-ahead
    if: fixes.features
    approve: >-
      Build the features listed below as well? For a pull request with the fixes alone, comment
      `/ai step skip features` before you approve.
  - id: features
    if: go-ahead
    each: component
    role: extend-component
    waves: 2
