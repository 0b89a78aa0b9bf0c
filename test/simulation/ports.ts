import { LoopError } from "../../src/core/errors.ts";
import { ISSUE_LABELS, PULL_LABELS } from "../../src/core/labels.ts";
import { finishedStories, scheduledIssues } from "./board-ports.ts";
import { execute } from "./execute.ts";
import { WRITERS } from "./hub.ts";

const LAG = 5000;
const RULES = {
  requiredChecks: ["ci"],
  requiredApprovals: 0,
  requiresResolvedThreads: false,
  mergeQueue: false,
  mergeMethods: ["squash"],
};

const outage = (retryAt) => new LoopError("outage", "502", { hint: "", temporary: true, retryAt });

/** One process's view of the hub. A fault is `before`, `after`, `lag`, `limit` or `pause`. */
export function portsFor({ hub, gates, audit }, process) {
  let limitedUntil = 0;
  const now = () => hub.now + process.skew;
  const enter = async () => {
    const fault = await gates.pass(process);
    hub.now += 20;
    return fault;
  };
  const enterApi = async () => {
    const fault = await enter();
    if (fault === "limit") limitedUntil = hub.now + 60_000;
    return hub.now < limitedUntil ? "limit" : fault;
  };
  const startRead = async () => {
    const fault = await enterApi();
    if (fault === "before" || fault === "limit") throw outage(fault === "limit" ? limitedUntil : undefined);
    return { lag: fault === "lag" ? LAG : 0, partial: fault === "after" };
  };
  const pullsOf = (name, lag) =>
    hub
      .all("pull")
      .flatMap(({ number }) => hub.read(number, lag) ?? [])
      .filter(({ branch }) => branch === name)
      .map(({ number, state }) => ({ number, state }));

  const github = {
    now,
    secrets: async () => [],
    saveCache: async () => {},
    async readIndex() {
      const { lag } = await startRead();
      const entries = (kind, wanted) =>
        hub
          .all(kind)
          .flatMap(({ number }) => hub.read(number, lag) ?? [])
          .filter(({ state, labels }) => state === "open" && labels.some((label) => wanted.includes(label)));
      const base = { name: "main", ...hub.base };
      return {
        login: process.login,
        repository: {
          id: "r",
          name: "owner/app",
          url: "",
          ownerUser: "owner",
          base,
          rules: RULES,
          labels: hub.labels,
          releaseGated: true,
        },
        issues: entries("issue", ISSUE_LABELS),
        finishedStories: finishedStories(hub, lag),
        pulls: entries("pull", PULL_LABELS),
        branches: [...hub.branches].map(([name, head]) => ({
          name,
          head,
          pulls: pullsOf(name, lag),
          fromRoute: hub.commits.get(head).step && true,
        })),
      };
    },
    async readDetails({ issues, freshIssues, pulls, blockers }) {
      const { lag, partial } = await startRead();
      const read = (numbers) =>
        numbers.slice(partial ? 1 : 0).flatMap((number) => hub.read(number, lag) ?? []);
      const stateOf = (reference) =>
        hub.items.get(Number(reference.slice(1)))?.state === "open" ? "open" : "done";
      return {
        issues: read([...issues, ...freshIssues]),
        pulls: read(pulls),
        gone: [],
        blockers: Object.fromEntries(
          partial ? [] : blockers.map((reference) => [reference, stateOf(reference)]),
        ),
        branches: {},
      };
    },
    async readScheduled(names) {
      const { lag } = await startRead();
      return names.map((name) => scheduledIssues(hub, lag, name));
    },
    async readWriters(logins) {
      if (logins.length > 0 && (await startRead()).partial) return {};
      return Object.fromEntries(logins.map((login) => [login, WRITERS.includes(login)]));
    },
    async execute(actions, { until }) {
      const outcomes = [];
      for (const action of actions) {
        const fault = await enterApi();
        if (fault === "limit" || now() > until) {
          outcomes.push({ state: "deferred", detail: "Not sent." });
          continue;
        }
        if (fault === "pause") {
          await enter();
          if (now() > until) audit.wroteAfterItsLease();
        }
        const outcome = fault === "before" ? undefined : execute(hub, process.login, action, audit);
        outcomes.push(fault === "before" || fault === "after" ? { state: "unsure", detail: "502" } : outcome);
      }
      return outcomes;
    },
  };

  const repo = {
    readLastLedger: async () => undefined,
    listWorkspaces: async () => [],
    async fetchLedger() {
      if ((await enter()) === "before") throw outage();
      return hub.ledger;
    },
    async pushLedger({ expected, text, branch }) {
      const fault = await enter();
      if (fault === "before") return { state: "unsure", detail: "502" };
      if (hub.ledger?.commit !== expected) return { state: "lost" };
      if (branch && hub.branches.get(branch.name) !== branch.from) return { state: "branch-moved" };
      audit.swapping(hub.ledger && JSON.parse(hub.ledger.text), JSON.parse(text), branch);
      hub.ledger = { commit: hub.id("ledger"), text };
      if (branch) hub.push(branch.name, branch.commit);
      return fault === "after"
        ? { state: "unsure", detail: "502" }
        : { state: "landed", commit: hub.ledger.commit };
    },
    async deleteBranch(name, head) {
      await enter();
      if (hub.branches.get(name) !== head) return { state: "refused", detail: "It moved." };
      audit.deleting(name, head);
      hub.branches.delete(name);
      return { state: "done" };
    },
    shelve: async () =>
      (await enter()) === "before" ? { state: "unsure", detail: "502" } : { state: "landed" },
    findTouched: async () => ({}),
    measureDiff: async () => ({ files: 1, added: 1, removed: 0 }),
    previewConflicts: async () => [],
    async inspectPulls(pulls) {
      if ((await enter()) === "before") throw outage();
      return Object.fromEntries(
        pulls.map(({ number, head, previousHead }) => [number, hub.changeOf(head, previousHead)]),
      );
    },
  };
  return { github, repo };
}
