import { Board } from "../board.ts";
import type { ItemNumber, Millis, Owner } from "../model/basics.ts";
import type { Ledger } from "../model/ledger.ts";
import type { Plan, Start } from "../model/plan.ts";
import type { Snapshot } from "../model/snapshot.ts";
import type { Task } from "../model/task.ts";
import type { Write } from "../model/write.ts";
import { hear } from "../steering/hear.ts";
import { tick } from "../tick.ts";
import { addClaim } from "./claims.ts";
import { withJob } from "./document.ts";
import { takeLease } from "./lease.ts";
import { recordIntents } from "./writes.ts";

export interface Terms {
  now: Millis;
  /** Who would hold the writer's lease. */
  writer: Owner;
  claimant: Owner;
  /** One fresh id for each task that may be claimed. */
  claimIds: string[];
  /** Limits everything to these items. */
  only?: Set<ItemNumber>;
  /** Which tasks may be claimed, if not all. */
  takes?: (start: Start) => boolean;
  /** Writes to leave for later. */
  isResting?: (write: Write) => boolean;
}

export interface Leased {
  ledger: Ledger;
  /** To be made once the ledger has been swapped. */
  writes: Write[];
  /** Due, but not for this loop to make now. */
  owed: Write[];
}

export interface Enactment extends Leased {
  /** The plan before anything was recorded, and the one that follows from recording it. */
  planned: Plan;
  standing: Plan;
  tasks: Task[];
}

/**
 * The ledger's half of applying a tick. A loop that loses the swap calls this again with the winner's
 * ledger, so the same rules that made the plan decide how much of it still holds.
 */
export function enact(snapshot: Snapshot, terms: Terms): Enactment {
  const { now, claimant, claimIds, only, isResting } = terms;
  const inScope = (number: ItemNumber) => only?.has(number) ?? true;
  const record = (ledger: Ledger, { jobs }: Plan) =>
    jobs
      .filter(({ number }) => inScope(number))
      .reduce(withJob, hear(new Board({ ...snapshot, ledger })).ledger);

  const planned = tick(snapshot);
  let ledger = record(snapshot.ledger, planned);
  const tasks: Task[] = [];
  for (const start of startsWithin(planned, terms)) {
    const id = claimIds[tasks.length];
    if (id === undefined) break;
    if (!start.speakers.every((login) => Object.hasOwn(snapshot.writers, login))) continue;
    ledger = addClaim(ledger, start, id, claimant, { now, config: snapshot.config });
    tasks.push({ id, ...start.task });
  }

  // Labels and comments follow from the ledger, so they are planned once it holds the claims.
  const standing = ledger === snapshot.ledger ? planned : tick({ ...snapshot, ledger });
  if (standing !== planned) ledger = record(ledger, standing);
  // A label belongs to no item, and must exist before any can have it.
  const addsLabels = standing.writes.some(
    ({ item, action }) => inScope(item) && action.kind === "add-labels",
  );
  const due = standing.writes.filter(
    ({ item, action }) => inScope(item) || (addsLabels && action.kind === "create-label"),
  );
  const resting = due.filter((write) => isResting?.(write));
  const leased = lease(
    { ...snapshot, ledger },
    due.filter((write) => !resting.includes(write)),
    terms,
  );
  return { ...leased, owed: [...leased.owed, ...resting], planned, standing, tasks };
}

export function startsWithin({ starts }: Plan, { only, takes }: Pick<Terms, "only" | "takes">): Start[] {
  return starts.filter((start) => (only?.has(start.task.issue.number) ?? true) && (takes?.(start) ?? true));
}

/** Takes the writer's lease, if there is anything to write and nobody else has it. */
export function lease(
  snapshot: Snapshot,
  writes: Write[],
  { writer, now }: Pick<Terms, "writer" | "now">,
): Leased {
  const { ledger, login } = snapshot;
  const leased = writes.length > 0 ? takeLease(ledger, writer, login, snapshot.now, now) : undefined;
  return leased
    ? { ledger: recordIntents(leased, writes), writes, owed: [] }
    : { ledger, writes: [], owed: writes };
}
