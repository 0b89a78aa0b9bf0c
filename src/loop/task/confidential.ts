import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { AuditFinding } from "../../core/model/campaign.ts";
import type { Handed, Handoff } from "../../core/model/route.ts";
import type { Outcome, Task } from "../../core/model/task.ts";
import { noteOf } from "../../core/routes/progress.ts";
import { listBeyondNewest, parseState, readText, writeAtomically } from "../../git/files.ts";
import { hashText } from "../../git/hash-text.ts";
import type { Attempt } from "./attempt.ts";
import type { Bench } from "./bench.ts";
import { boundWith } from "./bound-result.ts";
import { boundHandoff } from "./handoff.ts";

const NOTES_KEPT = 200;

const folderOf = ({ stateDir }: Bench) => join(stateDir, "handoffs");

/** The words that stand in for a hand-off name its task, and so its file. */
function fileOf(bench: Bench, { issue }: Task, standIn: string): string {
  return join(folderOf(bench), `${issue.number}-${hashText(standIn)}.json`);
}

/** Keeps a confidential step's words, and exploitable findings, out of every result, ledger and comment. */
export async function keepConfidential(attempt: Attempt, outcome: Outcome): Promise<Outcome> {
  const { task } = attempt;
  if (task.step?.private) return outcome;
  const screen = async (handoff: Handoff) =>
    withoutExploits(task, task.step?.confidential ? await keep(attempt, handoff) : handoff);
  if (outcome.kind === "reported") return { ...outcome, handoff: await screen(outcome.handoff) };
  if (outcome.kind !== "built" || !outcome.work.handoff) return outcome;
  return { ...outcome, work: { ...outcome.work, handoff: await screen(outcome.work.handoff) } };
}

/** Of a finding that an attacker could use, only the file and the severity are left. The task's log has the rest. */
function withoutExploits({ issue }: Task, handoff: Handoff): Handoff {
  const findings = handoff.data?.findings;
  if (!Array.isArray(findings)) return handoff;
  const veil = ({ severity, path }: AuditFinding): AuditFinding => ({
    title: `Review the security of ${path}`,
    severity,
    path,
    detail: `The details are not published. Run \`repo-ai logs ${issue.number}\` on the machine that ran the audit.`,
    exploitable: true,
  });
  const veiled = findings.map((finding) => (finding?.exploitable ? veil(finding) : finding));
  return { ...handoff, data: { ...handoff.data, findings: veiled } };
}

async function keep({ bench, task, secrets }: Attempt, handoff: Handoff): Promise<Handoff> {
  const { data, proof, ...words } = handoff;
  const standIn = `The repository is public, so these notes stay on the machine that ran task ${task.id}, in its log.`;
  const bounded = await boundHandoff(words, boundWith(secrets));
  await writeAtomically(fileOf(bench, task, standIn), JSON.stringify(bounded));
  const old = await listBeyondNewest(folderOf(bench), NOTES_KEPT);
  await Promise.all(old.map((path) => rm(path, { force: true })));
  return { ...noteOf(standIn), data, proof };
}

/** The task with the words of each confidential hand-off that this machine has. */
export async function recallConfidential(bench: Bench, task: Task): Promise<Task> {
  const recall = async (handed: Handed): Promise<Handed> => {
    // Notes that cannot be read are as good as on another machine.
    const text = await readText(fileOf(bench, task, handed.summary)).catch(() => undefined);
    const words = parseState<Handoff>(text);
    return words ? { ...handed, ...words, confidential: true } : handed;
  };
  return task.handoffs ? { ...task, handoffs: await Promise.all(task.handoffs.map(recall)) } : task;
}
