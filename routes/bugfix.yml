description: First a test that the loop sees fail, then the fix that makes it pass.
when:
  types: [bug]
steps:
  - id: reproduce
    role: reproduce
    expect: failing-test
  - id: fix
    role: implement
    expect: passing-test
    brief: The test that shows the bug is already in the tree. Fix the cause, and describe the whole change.
