import { expect, test } from "vitest";
import type { Outcome, Result } from "../../src/core/model/task.ts";
import { LIMITS } from "../../src/core/text.ts";
import { NO_USAGE } from "../../src/core/usage.ts";
import { redact } from "../../src/loop/task/secrets.ts";
import { type Terms, vetResult } from "../../src/loop/task/vet-result.ts";
import type { Files } from "../git/project.ts";
import { createBench, detailOf, edit, LOOP_TOKEN, MADE_UP_KEY, type Step, workOf } from "./bench.ts";

const WORKFLOW = ".github/workflows/ci.yml";

const resultOf = (outcome: Outcome): Result => ({
  version: 1,
  task: "claim-1",
  number: 7,
  usage: NO_USAGE,
  outcome,
});
const built = (commit: string) =>
  resultOf({ kind: "built", work: { commit, title: "T", summary: "S", body: "B" } });

async function setUp(files?: Files) {
  const bench = await createBench(files);
  return {
    ...bench,
    /** An unpublished commit. */
    write: (changes: Files, message?: string) => bench.commit(bench.root, changes, message),
    vet: (result: Result, terms?: Partial<Terms>) =>
      vetResult(bench.bench, result, { base: "main", ...terms }),
  };
}

test("sound work passes unchanged, with its change", async () => {
  const { write, vet, first } = await setUp();
  const head = write({ "README.md": "# Better\n" });

  expect(await vet(built(head))).toEqual({
    result: built(head),
    change: expect.objectContaining({ head, mergeBase: first, tier: "both" }),
  });
});

test("texts are redacted and bounded, lists are cut with a mark, and usage is never negative", async () => {
  const { vet } = await setUp();
  const note = {
    message: `${"x".repeat(LIMITS.finding - 50)} ${MADE_UP_KEY} ${"y".repeat(99)}`,
    inline: true,
    line: -1,
  };
  const review = resultOf({
    kind: "reviewed",
    verdict: "pass",
    summary: `${LOOP_TOKEN} ${"long ".repeat(100_000)}`,
    findings: [...Array(99).fill(note), { message: "Last.", severity: "blocker", inline: false }],
    followUps: Array(9).fill({ title: `Rotate\n${MADE_UP_KEY}`, body: "" }),
  });

  const { result } = await vet({ ...review, usage: { ...NO_USAGE, usd: -5, outputTokens: Number.NaN } });

  if (result.outcome.kind !== "reviewed") throw new Error("The review was lost.");
  const { verdict, summary, findings, followUps } = result.outcome;
  expect([result.usage, verdict, summary.length]).toEqual([NO_USAGE, "changes", LIMITS.summary]);
  expect(summary).toMatch(/^\[redacted\][\s\S]*100 findings in all[\s\S]*9 follow-ups in all\]$/);
  expect([findings.length, findings[0]?.message, findings[1]?.inline]).toEqual([30, "Last.", false]);
  expect(followUps).toEqual(Array(3).fill({ title: "Rotate [redacted]", body: "" }));
  expect(JSON.stringify(result)).not.toContain("ghp_");
});

test("redaction covers the whole value, encoded forms, and lines that ask to be skipped", async () => {
  const value = "aB3dE6gH9j".repeat(4);
  const header = Buffer.from(`x-access-token:${LOOP_TOKEN}`).toString("base64");

  expect(await redact(`aws_secret_access_key = ${value} end`, [])).toBe("[redacted] end");
  expect(await redact(`${MADE_UP_KEY} // secretlint-disable-line`, [])).toMatch(/^\[redacted\]/);
  expect(await redact(`Basic ${header}`, [LOOP_TOKEN])).toMatch(/^Basic \[redacted\].{0,3}$/);
});

test.for<[string, Files, string | undefined, string]>([
  ["a file", { "a.txt": `one\n${MADE_UP_KEY}\n` }, undefined, "a.txt:2"],
  ["a binary file", { "a.bin": `\0${LOOP_TOKEN}` }, undefined, "a.bin:1"],
  ["a path", { [`keys/${MADE_UP_KEY}`]: "" }, undefined, "the path keys/[redacted]"],
  ["a message", { a: "a" }, `Use ${LOOP_TOKEN}`, "the message of commit"],
])("a secret in %s is refused, even if a later commit removes it", async ([, files, message, place]) => {
  const { write, vet } = await setUp();
  write(files, message);
  const commit = write({ ...Object.fromEntries(Object.keys(files).map((path) => [path, null])), b: "b" });

  const vetted = await vet(built(commit));

  expect(vetted.result.outcome).toMatchObject({
    reason: "secret-found",
    detail: expect.stringContaining(place),
  });
  expect(vetted.change).toBeUndefined();
  expect(JSON.stringify(vetted)).not.toMatch(new RegExp(`${MADE_UP_KEY}|${LOOP_TOKEN}`));
});

test("what the base has or brings is not the work's: secrets, workflows and all", async () => {
  const { perform, push, vet } = await setUp({ "fixture.txt": `${MADE_UP_KEY}\n` });
  const head = push("work", { a: "a" });
  push("main", { "other.txt": LOOP_TOKEN, [WORKFLOW]: "on: push\n" });

  const merged = await vet(await perform({ role: "resolve-conflicts", head }, []), { head });
  const edited = await vet(await perform({}, [edit({ "fixture.txt": `more\n${MADE_UP_KEY}\n` })]));

  expect(merged.change).toMatchObject({ baseMergeOf: head, protectedFiles: [] });
  expect(edited.result.outcome.kind).toBe("built");
});

test("a retry succeeds although the secret sits in an unpublished commit", async () => {
  const { perform, vet, commit, worktree, turns, changed, show, first } = await setUp();
  const leak: Step = (turn) => {
    commit(worktree, { "key.txt": MADE_UP_KEY });
    return edit({ "work.txt": "work" })(turn);
  };
  expect((await vet(await perform({}, [leak]))).result.outcome).toMatchObject({ reason: "secret-found" });

  const work = workOf((await vet(await perform({}, [edit({ "key.txt": null })]))).result);

  expect(turns[1]?.followUp).toContain("key.txt:1 holds a secret");
  expect([changed(work.commit), show("%P", work.commit)]).toEqual([["work.txt"], first]);
});

test("an oversized file, a nested repository, and a commit that is missing or off the head are refused", async () => {
  const { write, vet, run, root, first } = await setUp();
  const refusal = async (commit: string, head?: string) => {
    const { result } = await vet(built(commit), { head });
    expect(result.outcome).toMatchObject({ reason: "unpublishable" });
    return detailOf(result);
  };
  const large = write({ "video.bin": Buffer.alloc(11 * 1024 * 1024) });
  run(root, "update-index", "--add", "--cacheinfo", `160000,${first},inner`);
  run(root, "commit", "--message", "Add a repository");

  expect(await refusal(large)).toContain("video.bin is 11.0 MB");
  expect(await refusal(run(root, "rev-parse", "HEAD"), large)).toContain("inner is a nested repository");
  expect(await refusal(first, large)).toContain("does not build on");
  expect(await refusal("--all")).toContain("not in this repository");
});

test("a repository that the agent leaves in its worktree is sent back before any commit", async () => {
  const { perform, run, worktree, turns, changed } = await setUp();
  const clone: Step = (turn) => {
    run(worktree, "init", "vendored");
    return edit({ a: "a" })(turn);
  };

  const { commit } = workOf(await perform({}, [clone, edit({ vendored: null })]));

  expect(turns[1]?.followUp).toContain("vendored/");
  expect(changed(commit)).toEqual(["a"]);
});

test("a workflow change is withheld until exactly that change is approved, and asked about once", async () => {
  const { write, vet } = await setUp({ [WORKFLOW]: "on: push\n" });
  const commit = write({ [WORKFLOW]: "on: pull_request\n", a: "a" });

  const { result, withheld, change } = await vet(built(commit));
  const approvedWorkflows = withheld?.hash;

  expect([change, withheld?.work.commit]).toEqual([undefined, commit]);
  expect(result.outcome).toEqual({
    kind: "stopped",
    reason: "workflow-approval",
    detail: `--- a/${WORKFLOW}\n+++ b/${WORKFLOW}\n@@ -1 +1 @@\n-on: push\n+on: pull_request`,
  });
  expect((await vet(built(commit), { approvedWorkflows })).change?.protectedFiles).toEqual([WORKFLOW]);
  expect((await vet(built(write({ b: "b" })), { head: commit })).withheld).toBeUndefined();
  expect(
    (await vet(built(write({ [WORKFLOW]: "on: issues\n" })), { approvedWorkflows })).withheld,
  ).toBeDefined();
});

test("a file moved into the workflows is shown whole", async () => {
  const { write, vet } = await setUp({ "example.yml": "on: push\n" });

  const { result } = await vet(built(write({ "example.yml": null, [WORKFLOW]: "on: push\n" })));

  expect(detailOf(result)).toContain("+on: push");
});

test("an agent's own commit messages are defused, and the rest of its commits is kept", async () => {
  const { write, vet, show } = await setUp();
  const harmless = write({ a: "a" });
  write({ b: "b" }, "Fixes #1 [skip ci]");
  const last = write({ c: "c" }, "Add c");

  const { result, change } = await vet(built(last));

  const { commit } = workOf(result);
  expect(change?.head).toBe(commit);
  expect(show("%T %an %ad %s", commit)).toBe(show("%T %an %ad %s", last));
  expect(show("%P %s", `${commit}^`)).toBe(`${harmless} Fi\u2060xes #1 [\u2060skip ci]`);
});

test("a wave's builder may change only its own files, and its commit is merged with the others'", async () => {
  const { write, vet, first, root, run } = await setUp({ "api/a.js": "a\n", "web/w.js": "w\n" });
  const branchOff = (changes: Files) => run(root, "checkout", "--quiet", "--detach", first) || write(changes);
  const terms = { scope: { paths: ["."], except: ["web"] }, onto: branchOff({ "web/w.js": "theirs\n" }) };

  const moved = await vet(built(branchOff({ "web/w.js": null, "api/w.js": "w\n" })), terms);
  expect(moved.result.outcome).toMatchObject({
    reason: "unpublishable",
    detail: expect.stringContaining("web/w.js"),
  });

  const own = branchOff({ "api/a.js": "ours\n" });
  const { change } = await vet(built(own), terms);
  expect(run(root, "show", `${change?.head}:api/a.js`, `${change?.head}:web/w.js`)).toBe("ours\ntheirs");
  expect(run(root, "log", "-1", "--format=%P", `${change?.head}`)).toBe(`${terms.onto} ${own}`);

  const later = write({ "api/a.js": "later\n" });
  const pushedByHand = await vet(built(later), { scope: terms.scope, head: own, onto: first });
  expect([pushedByHand.change?.head, pushedByHand.onto]).toEqual([later, undefined]);

  const clash = await vet(built(own), { ...terms, onto: branchOff({ "api/a.js": "other\n" }) });
  expect([clash.result.outcome.kind, clash.change]).toEqual(["failed", undefined]);
});

test("a wave's builder can neither change another's files nor undo them by a merge", async () => {
  const { write, vet, first } = await setUp();
  const onto = write({ "web/w.js": "theirs" });
  const terms = { scope: { paths: ["api"], except: [] }, head: first, onto };
  expect(detailOf((await vet(built(onto), { ...terms, onto: first })).result)).toContain("web/w.js");

  const undoing = write({ "api/a.js": "mine", "web/w.js": null });
  expect(detailOf((await vet(built(undoing), terms)).result)).toContain("web/w.js");
});
