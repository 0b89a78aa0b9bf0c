// An agent's turn passes between an in-session loop and a subagent as files in the loop's folder.
import { join } from "node:path";
import { parseAnswer, parseObject } from "../../agents/answer.ts";
import type { TurnEnd } from "../../agents/engine.ts";
import type { RoleOfTask } from "../../agents/role.ts";
import { checkData } from "../../agents/role-data.ts";
import { LoopError } from "../../core/errors.ts";
import type { Checkout } from "../../git/checkout.ts";
import { parseState, readText, writeAtomically } from "../../git/files.ts";
import { readLivingRuns } from "./runs.ts";

export interface Offer extends RoleOfTask {
  /** All that the subagent is told. */
  brief: string;
  /** Where it writes its answer, so that none of its words pass through a shell. */
  answerFile: string;
}

/** `12-review-code-9f3a61c0` */
const TURN_ID = /^\d+-[a-z0-9-]+-[0-9a-f]+$/;

export function turnFiles(runFolder: string, id: string) {
  const folder = join(runFolder, "turns", id);
  return { folder, offer: join(folder, "offer"), begun: join(folder, "begun"), end: join(folder, "end") };
}

export async function beginTurn(checkout: Checkout, id: string): Promise<Offer> {
  const { files, offer } = await findTurn(checkout, id);
  await writeAtomically(files.begun, "");
  return offer;
}

/** Hands the answer to the loop. A bad one is refused so that it can be corrected, unless this try is `final`. */
export async function endTurn(
  checkout: Checkout,
  id: string,
  { final }: { final: boolean },
): Promise<TurnEnd> {
  const { files, offer } = await findTurn(checkout, id);
  const end = await readAnswer(offer);
  if (end.kind === "failed" && !final) {
    throw new LoopError("bad-answer", end.detail, {
      hint: `Write it to ${offer.answerFile}, and run this again.`,
      usage: true,
    });
  }
  await writeAtomically(files.end, JSON.stringify(end));
  return end;
}

async function readAnswer(offer: Offer): Promise<TurnEnd> {
  const text = await readText(offer.answerFile);
  if (text === undefined) return { kind: "failed", detail: "The subagent has written no answer." };
  const answer = parseObject(text);
  if (!answer) return { kind: "failed", detail: "The subagent's answer is not one JSON object." };
  return checkData(offer, parseAnswer(offer, answer));
}

async function findTurn(checkout: Checkout, id: string) {
  if (!TURN_ID.test(id)) {
    throw new LoopError("usage", `"${id}" does not name a turn.`, {
      hint: "`repo-ai loop notices` names each turn that waits.",
      usage: true,
    });
  }
  for (const { folder } of await readLivingRuns(checkout)) {
    const files = turnFiles(folder, id);
    const offer = parseState<Offer>(await readText(files.offer));
    if (offer) return { files, offer };
  }
  throw new LoopError(
    "turn-over",
    `The turn ${id} is over: it was reported or cancelled, or its loop stopped.`,
    {
      hint: "Change nothing more. The work so far is kept.",
    },
  );
}
