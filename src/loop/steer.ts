import { Board } from "../core/board.ts";
import { LoopError } from "../core/errors.ts";
import { jobNumbered } from "../core/ledger/job-numbered.ts";
import type { Snapshot } from "../core/model/snapshot.ts";
import type { Owed } from "../core/model/steering.ts";
import { obey } from "../core/steering/obey.ts";
import type { Order, Response } from "../core/steering/order.ts";
import { actionOf, dropOwed } from "../core/steering/owed.ts";
import { steeringOf } from "../core/steering/state.ts";
import type { Origin } from "../core/steering/target.ts";
import { createMissing, writeByHand } from "./board/write.ts";
import { awaitLanding, showOrder } from "./follow-order.ts";
import type { Loop } from "./loop.ts";
import { observe } from "./observe.ts";
import { redact } from "./task/secrets.ts";

type Source = Pick<Origin, "id" | "onPull">;

/** Gives one order as the token's owner, whether or not a loop is running. A refusal is a value. */
export async function steer(loop: Loop, typed: Order): Promise<Response> {
  const order = await withoutSecrets(loop, typed);
  const { snapshot, source } = await readFor(loop, order);
  const { response, owed, job } = await loop.ledger.swap((ledger) => {
    const { obeyed } = ask({ ...snapshot, ledger }, order, source);
    if (!obeyed) throw unread();
    const before = steeringOf(ledger).owed;
    return {
      ...obeyed,
      owed: steeringOf(obeyed.ledger).owed.filter((one) => !before.includes(one)),
      job: order.number === undefined ? undefined : jobNumbered(obeyed.ledger, order.number),
    };
  });

  const refusal = await runErrands(loop, owed, snapshot.repository.labels);
  if (refusal) return refusal;
  if (response.state !== "done" || !job || job.end) return response;
  if (order.verb === "land") return awaitLanding(loop, job, snapshot.login);
  if (order.verb !== "hold") await showOrder(loop, job.number, snapshot.login);
  return response;
}

function ask(snapshot: Snapshot, order: Order, source: Source) {
  const board = new Board(snapshot);
  const obeyed = obey(board, order, { ...source, by: snapshot.login, at: snapshot.now, inComment: false });
  return { obeyed, gaps: board.gaps() };
}

/** A number that no job has is an issue's or a pull request's, and only GitHub knows which. */
async function readFor(loop: Loop, order: Order): Promise<{ snapshot: Snapshot; source: Source }> {
  for (const onPull of [false, true]) {
    const source = { id: loop.newId(), onPull };
    // `agentUser` says whose token the loop holds. Any writer may steer it.
    const { snapshot, answer } = await observe(loop, (read) => ask(read, order, source), { warn: () => {} });
    if (answer.obeyed) return { snapshot, source };
    if (!snapshot.gone.some((number) => number === order.number)) throw unread();
  }
  throw new LoopError("no-such-issue", `There is no issue or pull request #${order.number}.`, {
    hint: "`repo-ai status` shows the board.",
  });
}

/** The ledger is as public as the repository. */
async function withoutSecrets({ github }: Loop, order: Order): Promise<Order> {
  if ("message" in order) return { ...order, message: await redact(order.message, await github.secrets()) };
  if ("summary" in order) return { ...order, summary: await redact(order.summary, await github.secrets()) };
  if ("reason" in order) return { ...order, reason: await redact(order.reason, await github.secrets()) };
  return order;
}

/** These are a person's own writes, and harmless twice, so they need no lease. What fails stays owed to a loop. */
async function runErrands(loop: Loop, owed: Owed[], labels: string[]): Promise<Response | undefined> {
  if (owed.length === 0) return undefined;
  const actions = owed.map(actionOf);
  const wanted = actions.flatMap((action) => (action.kind === "add-labels" ? action.labels : []));
  const creations = createMissing(wanted, labels);
  const outcomes = (await writeByHand(loop, [...creations, ...actions])).slice(creations.length);
  const over = owed.filter((_, index) => ["done", "refused"].includes(outcomes[index]?.state ?? ""));
  await loop.ledger.flush((current) => dropOwed(current, ({ id }) => over.some((one) => one.id === id)));

  const failure = outcomes.find((outcome) => outcome.state !== "done");
  if (!failure) return undefined;
  const hint =
    failure.state === "refused" ? "Remove the cause, then ask again." : "The loop's next tick tries again.";
  return { state: "refused", text: `GitHub did not carry it out: ${failure.detail}`, hint };
}

export function unread(): LoopError {
  return new LoopError("item-unread", "GitHub's answer was missing or out of date, so nothing was changed.", {
    hint: "Try again in a moment.",
    temporary: true,
  });
}
