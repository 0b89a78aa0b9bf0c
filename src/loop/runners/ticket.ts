import { keptUnder } from "../../core/attempts/workspaces.ts";
import { LoopError } from "../../core/errors.ts";
import type { ItemNumber, Role, Sha } from "../../core/model/basics.ts";
import type { Task } from "../../core/model/task.ts";
import { parseState } from "../../git/files.ts";
import { hashText } from "../../git/hash-text.ts";

/**
 * What the plan job says of a claim. It travels as a job output, which no other job can change, and holds
 * no prose, so it is safe in a job's name.
 */
export interface Ticket {
  /** The claim's id. */
  id: string;
  number: ItemNumber;
  role: Role;
  head?: Sha;
  /** The name that its unfinished work is kept under, where that is not the work branch's. */
  kept?: string;
  /** Of the task, which travels as an artifact: any job can replace one of those. */
  digest: string;
}

export function ticketFor(task: Task): Ticket {
  const { id, issue, role, head } = task;
  const kept = keptUnder(task) === task.branch ? undefined : keptUnder(task);
  return { id, number: issue.number, role, head, kept, digest: hashText(JSON.stringify(task)) };
}

/** One ticket, or an array of them. */
export function parseTickets(text: string): Ticket[] {
  const tickets = [parseState<unknown>(text)].flat();
  if (tickets.every(isTicket)) return tickets;
  throw new LoopError("usage", "`claims` is not what the plan job gave.", {
    hint: "Pass the plan job's `claims` output to `report`, and one element of it to `agent`.",
    usage: true,
  });
}

/** The id names files. The role and the head are only ever compared with the ledger's. */
function isTicket(value: unknown): value is Ticket {
  const { id, number, role, kept = "", digest }: Partial<Record<string, unknown>> = Object(value);
  const texts = [id, role, digest].every((text) => typeof text === "string" && /^[\w-]+$/.test(text));
  return texts && typeof kept === "string" && Number.isSafeInteger(number);
}
