import { existsSync } from "node:fs";
import { join } from "node:path";
import { isTemporary } from "../../core/errors.ts";
import type { Check } from "../../core/model/board.ts";
import { cut, cutStart, LIMITS } from "../../core/text.ts";
import type { Git } from "../../git/git.ts";
import { listFiles, listSubjects, readObjects, type TreeEntry } from "../../git/objects.ts";
import { briefBuilder } from "../check/brief-builder.ts";
import type { Attempt } from "./attempt.ts";
import { renderFailure } from "./command-failure.ts";
import { extractFailure, selectFailedStep } from "./failure-output.ts";
import type { Prepared } from "./prepare.ts";
import type { Briefing } from "./prompts/builder.ts";
import { findTemplate } from "./pull-text.ts";

const SUBJECTS_SHOWN = 10;
/** When a whole matrix fails, the first few logs say why. */
const LOGS_SHOWN = 4;
const LOG_SCANNED = 1_000_000;

/** What a builder's prompt needs beyond the task. */
export async function readBriefing(attempt: Attempt, prepared: Prepared): Promise<Briefing> {
  const { bench, task } = attempt;
  const { worktree, baseHead, conflicts, continued, refusal, installFailure } = prepared;
  const files = await listFiles(bench.git, baseHead);
  const [subjects, template, logs, install] = await Promise.all([
    listSubjects(bench.git, baseHead, SUBJECTS_SHOWN),
    task.pull === undefined ? readTemplate(bench.git, files) : undefined,
    Promise.all(task.failedChecks.map((check, index) => readExcerpt(attempt, check, index < LOGS_SHOWN))),
    installFailure && renderFailure(attempt, installFailure),
  ]);
  const { checkCommand } = bench.config;
  return {
    subjects,
    template,
    logs,
    conflicts,
    continued,
    refusal,
    installFailure: install?.full,
    checkCommand,
    checking: await briefBuilder(attempt, prepared),
    submodules: files.filter(({ mode }) => mode === "160000").map(({ path }) => path),
    hasVirtualEnvironment: existsSync(join(worktree.path, ".venv/bin")),
  };
}

async function readTemplate(git: Git, files: TreeEntry[]): Promise<string | undefined> {
  const file = findTemplate(files.filter(({ mode }) => mode.startsWith("100")));
  return file && cut((await readObjects(git, [file.blob])).get(file.blob) ?? "", LIMITS.summary);
}

async function readExcerpt(attempt: Attempt, check: Check, withLog: boolean): Promise<string> {
  const log = withLog ? await readLog(attempt, check) : undefined;
  const text = cutStart(log ? selectFailedStep(log) : (check.summary ?? ""), LOG_SCANNED);
  // Colours and timestamps go first, since they can sit in the middle of a secret.
  const redacted = await attempt.redact(extractFailure(text, LOG_SCANNED));
  return extractFailure(redacted, log ? LIMITS.log : LIMITS.finding);
}

/** An outage postpones the task rather than spend a round on a guess. A log that is gone does not. */
function readLog({ bench }: Attempt, check: Check): Promise<string | undefined> {
  return bench.readFailedLog(check).catch((error: unknown) => {
    if (isTemporary(error)) throw error;
    return undefined;
  });
}
