import fc from "fast-check";
import { expect, test } from "vitest";
import type { Snapshot } from "../../src/core/model/snapshot.ts";
import { isPlan, isSnapshot } from "../../src/core/replay-validators.generated.js";
import { renderSchemaError } from "../../src/core/schema-error.ts";
import { tick } from "../../src/core/tick.ts";
import {
  adopted,
  ago,
  check,
  claim,
  comment,
  implementing,
  labelled,
  OLD_BASE,
  type Piece,
  PUSHED,
  queued,
  review,
  reviewed,
  snapshotOf,
  TODAY,
  thread,
  verdict,
} from "./builders.ts";

const SEEDED = { seed: 1, numRuns: 200 };

const KINDS: ((number: number) => Piece)[] = [
  (number) => queued(number),
  (number) => queued(number, { labels: ["ai-ready", "p1", "bug"], createdAt: ago(500) }),
  (number) => queued(number, { body: "Change src/a.ts.", createdAt: ago(500) }),
  (number) => queued(number, { author: "stranger" }),
  (number) => queued(number, { blockedBy: ["#2", "#1", "#99"] }),
  (number) => queued(number, { labels: ["ai-suggested"], title: "Tidy up", author: "owner" }),
  (number) => implementing(number),
  (number) => implementing(number, { job: { claims: [claim("implement", { deadline: ago(1) })] } }),
  (number) => implementing(number, { job: { claims: [], proposal: { title: "Add it", body: "Adds it." } } }),
  (number) => reviewed(number),
  (number) => reviewed(number, { change: { mergeBase: OLD_BASE } }),
  (number) => reviewed(number, { job: { verdicts: [], suggestions: [{ title: "Add a cache", body: "" }] } }),
  (number) =>
    reviewed(number, {
      job: {
        verdicts: [verdict(number, "review-code", { verdict: "changes" }), verdict(number, "review-sec")],
      },
    }),
  (number) =>
    reviewed(number, { pull: { checks: ["lint", "ci", "e2e"].map((name) => check("failed", { name })) } }),
  (number) =>
    reviewed(number, {
      pull: {
        checks: [7, 8].map((run) => check("failed", { name: `job ${run}`, actions: { run, attempt: 1 } })),
      },
    }),
  (number) =>
    reviewed(number, {
      pull: {
        reviews: [review("writer", "changes-requested")],
        threads: [thread(comment("writer", "Rename this."))],
      },
    }),
  (number) => reviewed(number, { pull: { mergeState: "conflicting" } }),
  (number) => reviewed(number, { pull: { head: PUSHED } }),
  (number) => reviewed(number, { pull: { state: "merged" } }),
  (number) => reviewed(number, { pull: { labels: ["holding"] } }),
  (number) => adopted(number, "dependabot[bot]", { pull: { checks: [check("failed")] } }),
  (number) => ({
    pull: adopted(number, "writer", { pull: { labels: ["ai-review"], labelEvents: [labelled("ai-review")] } })
      .pull,
  }),
];

const SNAPSHOT = fc
  .record({
    kinds: fc.array(fc.constantFrom(...KINDS), { maxLength: 16, size: "max" }),
    maxInFlight: fc.nat(12),
    autoMerge: fc.boolean(),
    mergeQueue: fc.boolean(),
    usd: fc.nat(100),
  })
  .map(({ kinds, maxInFlight, autoMerge, mergeQueue, usd }) => {
    const pieces = kinds.map((kind, index) => kind(index + 1));
    return snapshotOf(pieces, {
      config: { maxInFlight, autoMerge, releaseGate: "none" },
      rules: { mergeQueue },
      ledger: { today: { day: TODAY, usd } },
      blockers: { "#1": "open", "#2": "open" },
      workspaces: pieces.flatMap(({ job }) => (job ? { name: job.branch, createdAt: ago(90) } : [])),
    });
  });

/** Reorders every list whose order means nothing. A conversation's lists are oldest first by contract. */
function shuffled(snapshot: Snapshot, draw: fc.GeneratorValue): Snapshot {
  const mix = <Value>(list: Value[]) => draw(() => fc.shuffledSubarray(list, { minLength: list.length }));
  const relabel = <Item extends { labels: string[] }>(items: Item[]) =>
    mix(items).map((item) => ({ ...item, labels: mix(item.labels) }));
  const { index, issues, pulls, workspaces } = snapshot;
  return {
    ...snapshot,
    index: { issues: relabel(index.issues), pulls: relabel(index.pulls), branches: mix(index.branches) },
    issues: relabel(issues).map((issue) => ({ ...issue, blockedBy: mix(issue.blockedBy) })),
    pulls: relabel(pulls).map((pull) => ({ ...pull, checks: mix(pull.checks) })),
    workspaces: mix(workspaces),
  };
}

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

test("the order of the input never changes the plan", () => {
  fc.assert(
    fc.property(SNAPSHOT, fc.gen(), (snapshot, draw) => {
      expect(tick(shuffled(snapshot, draw))).toEqual(tick(snapshot));
    }),
    SEEDED,
  );
});

test("snapshots and plans match their schemas, and a tick leaves its snapshot as it was", () => {
  fc.assert(
    fc.property(SNAPSHOT, (snapshot) => {
      const before = asStored(snapshot);
      const plan = asStored(tick(snapshot));

      expect(isSnapshot(before), renderSchemaError(isSnapshot)).toBe(true);
      expect(isPlan(plan), renderSchemaError(isPlan)).toBe(true);
      expect(asStored(snapshot)).toEqual(before);
    }),
    SEEDED,
  );
});

test("when no issue or pull request could be read, nothing is started, merged, ended or removed", () => {
  fc.assert(
    fc.property(SNAPSHOT, (snapshot) => {
      const plan = tick({ ...snapshot, issues: [], pulls: [] });

      expect(plan).toMatchObject({ starts: [], jobs: [], merges: [], cleanups: [] });
    }),
    SEEDED,
  );
});
