import { NO_USAGE } from "../../src/core/usage.ts";

export const BEHAVIOURS = [
  "good",
  "good",
  "good",
  "good",
  "good",
  "picky",
  "picky",
  "noting",
  "crash",
  "lie",
  "ask",
  "limited",
  "costly",
];

/** What an agent of this behaviour makes of a task. One that hangs is simply never asked. */
export function resultOf(hub, task, behaviour) {
  const usd = behaviour === "costly" ? task.budget.usd : Math.min(0.25, task.budget.usd);
  return {
    version: 1,
    task: task.id,
    number: task.issue.number,
    usage: { ...NO_USAGE, usd },
    outcome: outcomeOf(hub, task, behaviour),
  };
}

function outcomeOf(hub, task, behaviour) {
  const reviews = task.role.startsWith("review");
  const reports = task.role.startsWith("report");
  switch (behaviour) {
    case "interrupted":
      return { kind: "released" };
    case "crash":
      return { kind: "failed", detail: "It crashed." };
    case "ask":
      return { kind: "stopped", reason: "question", detail: "Which one?" };
    case "costly":
      return { kind: "stopped", reason: "task-budget", detail: "" };
    case "limited":
      return {
        kind: "postponed",
        detail: "Usage limit.",
        pause: { cause: "usage-limit", until: hub.now + 90_000 },
      };
    case "lie":
      // A builder that passes its own work, or a reviewer that tries to push.
      return reviews || reports ? build(hub, task) : review("good");
    default:
      // A swarm's second wave finds nothing.
      if (reports || task.step?.part?.startsWith("2/"))
        return { kind: "reported", handoff: handoffOf(hub, task) };
      return reviews ? review(behaviour) : build(hub, task);
  }
}

const child = (id, dependsOn = []) => ({
  id,
  title: `Child ${id}`,
  body: "Build this part, and test it well.",
  dependsOn,
});

const DATA = {
  "report-plan": { issues: [child("one"), child("two", ["one"])] },
  "report-ranking": { findings: [{ title: "Tidy up", severity: "low", path: "a.ts", detail: "Later." }] },
  "mend-component": { features: ["A dark mode"] },
};

function handoffOf(hub, { role, step: { expect } }) {
  const proof = expect && { command: "test", passed: expect === "passing-test", paths: [] };
  return { summary: hub.id("HANDOFF"), decisions: [], risks: [], evidence: [], proof, data: DATA[role] };
}

function build(hub, { role, head, step, approvedWork }) {
  if (approvedWork) return { kind: "built", work: approvedWork };
  const merges = role === "resolve-conflicts";
  const mergeBase = head && !merges ? hub.commits.get(head).mergeBase : hub.base.head;
  const commit = hub.commit({
    parent: head,
    mergeBase,
    isBaseMerge: merges,
    role,
    step,
    fails: step?.expect === "failing-test",
  });
  const handoff = step && handoffOf(hub, { role, step });
  return { kind: "built", work: { commit, summary: "Done.", title: "Do it", body: "Done.", handoff } };
}

function review(behaviour) {
  const findings =
    behaviour === "picky" ? [{ message: "One more thing.", path: "a.ts", line: 1, inline: true }] : [];
  const followUps = behaviour === "noting" ? [{ title: "Tidy up", body: "Later." }] : [];
  return {
    kind: "reviewed",
    verdict: { picky: "changes", noting: "pass-notes" }[behaviour] ?? "pass",
    summary: "Read it.",
    findings,
    followUps,
  };
}
