import { LoopError, messageOf } from "../../core/errors.ts";
import { workspaceOf } from "../../core/job.ts";
import type { ItemNumber, Sha } from "../../core/model/basics.ts";
import type { Override } from "../../core/model/steering.ts";
import { engineFor, roleOverride } from "../../core/steering/engines.ts";
import { obey } from "../../core/steering/obey.ts";
import type { Order } from "../../core/steering/order.ts";
import { directionsFor } from "../../core/steering/state.ts";
import type { LocalLoop } from "../open-loop.ts";
import type { LocalWorker } from "../open-worker.ts";
import { findWorkspace } from "../workspaces/find.ts";
import { evict, occupy } from "../workspaces/occupy.ts";
import { askBoard, insist, readStanding, refusalOf } from "../workspaces/standing.ts";
import { fetchPublished, listHandEdits, shareSeed, takeSeed } from "./seed.ts";

export interface Wish {
  number: ItemNumber;
  engines: Override[];
  message?: string;
  /** Asked before files that a person has changed leave the machine. */
  mayShare(files: string[]): Promise<boolean>;
}

export interface Unstarted {
  /** Absent for one that never entered the ledger. */
  attempt?: number;
  engine?: string;
  reason: string;
}

/** Records the attempts, which any loop can then run. Returns those that this machine has no engine for. */
export async function forkIssue(loop: LocalLoop, worker: LocalWorker, wish: Wish): Promise<Unstarted[]> {
  const { git } = loop;
  const { number, message } = wish;
  const { item } = (await readStanding(loop, number)) ?? {};
  const worktree = await findWorkspace(git, item ? workspaceOf(item.job) : number);
  const orderFor = (engines: Override[], seed?: Sha): Order => ({
    ...{ verb: "fork", number, engines, seed },
    ...(message !== undefined && { message }),
  });
  // The workspace may well hold work, which is reason enough to fork a pull request.
  await rehearse(loop, orderFor(wish.engines, worktree && item?.job.change?.head));

  const { engines, unstarted } = await sortOut(loop, worker, wish);
  if (!worktree) return insist(loop, orderFor(engines)).then(() => unstarted);
  const published = await fetchPublished(git, item);
  await evict(git, worktree.name);
  await occupy(git, worktree.name, "command", async () => {
    // Its agent may have published before it stopped.
    const now = (await readStanding(loop, number))?.item;
    const save = await takeSeed(git, worktree, now);
    const edits = save ? await listHandEdits(git, save, published[0]) : [];
    if (edits.length > 0 && !(await wish.mayShare(edits)))
      throw new LoopError("cancelled", "Nothing was forked.", {
        hint: `Move those files out of ${worktree.path}, or have git ignore them.`,
      });
    const secrets = await worker.benchFor({ role: "implement" }).secrets();
    await insist(loop, orderFor(engines, save && (await shareSeed(loop, save, published, secrets))));
  });
  return unstarted;
}

/** No agent is interrupted for an order that is going to be refused. */
async function rehearse(loop: LocalLoop, order: Order): Promise<void> {
  const obeyed = await askBoard(loop, (board) =>
    obey(board, order, {
      id: loop.newId(),
      by: board.snapshot.login,
      at: board.now,
      inComment: false,
      onPull: false,
    }),
  );
  if (obeyed?.response.state === "refused") throw refusalOf(obeyed.response);
}

async function sortOut(loop: LocalLoop, worker: LocalWorker, { number, engines: wished }: Wish) {
  const usual = directionsFor(loop.ledger.last(), number).override ?? roleOverride(loop.config, "implement");
  const problems = new Map<string | undefined, unknown>();
  for (const engine of new Set(wished.map((one) => one.engine)))
    await worker
      .verify({ override: engine ? { engine } : usual })
      .catch((error: unknown) => problems.set(engine, error));
  const engines = wished.filter(({ engine }) => !problems.has(engine));
  if (engines.length === 0) throw [...problems.values()][0];
  const unstarted = wished
    .filter((one) => !engines.includes(one))
    .map((one): Unstarted => {
      const error = problems.get(one.engine);
      const hint = error instanceof LoopError ? ` ${error.details.hint}` : "";
      return { engine: engineFor(loop.config, one).kind, reason: messageOf(error) + hint };
    });
  return { engines, unstarted };
}
