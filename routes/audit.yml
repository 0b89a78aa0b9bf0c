description: An auditor for each component, the seams and the tests. One ranked report, and suggested issues.
when:
  labels: [audit]
steps:
  - id: components
    each: component
    role: report-audit
    confidential: true
    brief: >-
      Audit your component. In your summary, say what it promises to other components and what it assumes of them.
  - id: across
    confidential: true
    parallel:
      - id: seams
        role: report-audit
        brief: >-
          Audit the seams between the components. Their auditors have said what each promises and assumes. Follow
          calls, data and errors across each boundary, and find where the two sides disagree: on units, nulls, order,
          ownership, retries, or who validates. Leave faults within one component alone.
      - id: tests
        role: report-audit
        brief: >-
          Audit whether the tests prove anything. For each behaviour that matters most, name a plausible bug and see
          whether a test would fail. Look for tests that assert nothing, assert what their mocks return, cannot fail,
          are skipped, or are never run by CI.
  - id: earlier
    action: recall
  - id: ranking
    role: report-ranking
  - id: file
    action: suggest
  - id: post
    action: comment
