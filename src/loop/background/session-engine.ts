import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine, Turn, TurnEnd } from "../../agents/engine.ts";
import { renderOpening, renderProjectInstructions } from "../../agents/instructions.ts";
import { readRole } from "../../agents/role.ts";
import { fence } from "../../core/text.ts";
import { SECOND } from "../../core/time.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { parseState, readText, removeTree, writeAtomically } from "../../git/files.ts";
import { type Offer, turnFiles } from "./turns.ts";

const POLL = SECOND / 5;

export interface SessionOptions {
  runFolder: string;
  /** How long a turn may wait for a subagent to begin it. */
  patience: number;
  /** The turns that wait for a subagent have changed. */
  onWaiting(ids: string[]): void;
  /** Nobody takes the turns, which is no fault of their issues. */
  onNeglect(): void;
}

/** An engine whose agents are subagents of the user's conversation. Their cost is on that conversation. */
export function openSessionEngine({ runFolder, patience, onWaiting, onNeglect }: SessionOptions): Engine {
  const waiting = new Set<string>();
  const withdraw = (id: string) => waiting.delete(id) && onWaiting([...waiting]);

  async function awaitEnd(id: string, signal: AbortSignal): Promise<TurnEnd> {
    const files = turnFiles(runFolder, id);
    const neglectedAt = performance.now() + patience;
    while (!signal.aborted) {
      const end = parseState<TurnEnd>(await readText(files.end));
      if (end) return end;
      if (existsSync(files.begun)) withdraw(id);
      else if (performance.now() > neglectedAt) onNeglect();
      await sleep(POLL);
    }
    return { kind: "aborted" };
  }

  return {
    verify: async () => {},
    async run(turn) {
      const { task, site, signal } = turn;
      const id = `${task.issue.number}-${task.role}-${randomBytes(4).toString("hex")}`;
      const files = turnFiles(runFolder, id);
      const answerFile = join(site.scratch, `answer-${id}.json`);
      const { role, contract, step } = task;
      const offer: Offer = { role, contract, step, brief: renderBrief(turn, answerFile), answerFile };
      try {
        await mkdir(site.scratch, { recursive: true });
        await writeAtomically(files.offer, JSON.stringify(offer));
        onWaiting([...waiting.add(id)]);
        turn.onActivity("handed to the conversation");
        return { end: await awaitEnd(id, signal), usage: NO_USAGE, denials: [] };
      } finally {
        withdraw(id);
        await Promise.all([removeTree(files.folder), rm(answerFile, { force: true })]);
      }
    },
  };
}

function renderBrief(turn: Turn, answerFile: string): string {
  const { task, site } = turn;
  const { schema, instructions } = readRole(task);
  return [
    `Working folder: ${site.worktree}\nAnswer file: ${answerFile}`,
    "You do not start in the working folder. Give absolute paths, and `cd` there in every shell command of the task. The folder you start in is the user's own checkout: change nothing in it.",
    "Write your answer to the answer file with the Write tool, as one JSON object of this schema:",
    fence(JSON.stringify(schema), "json"),
    instructions,
    renderProjectInstructions(turn),
    renderOpening(turn),
  ]
    .filter(Boolean)
    .join("\n\n");
}
