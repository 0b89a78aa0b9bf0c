import { checksIn, isBehind, renderNames } from "../checks.ts";
import type { Decision, PullItem } from "../item.ts";
import { REASONS } from "../reasons.ts";
import { awaitChecks } from "../rules/await-checks.ts";
import { asPullItem, decide } from "../rules/decide.ts";
import { lacksCi, notesOn } from "../rules/hand-off.ts";
import { land } from "../rules/land.ts";
import { renderCauses, sendBackOf } from "../send-back.ts";
import { MINUTE, SECOND } from "../time.ts";
import { reviewName, reviewOf } from "../verdicts.ts";
import type { Condition } from "./order.ts";
import { already, done, type Effect, type OrderOf, type Origin, refuse, type Target } from "./target.ts";

/** An order that could not be carried out at once must not surprise anyone days later. */
const ORDER_LIFE = 15 * MINUTE;

/** `landable` is `land` without its effect. The merge itself is left to the rules that merge automatically. */
export function landOrAsk(target: Target, order: OrderOf<"landable" | "land">, origin: Origin): Effect {
  const { board, number, item } = target;
  const onPull = item && asPullItem(item);
  if (!onPull) return refuse(`#${number} has no pull request under way.`, "Only reviewed work can land.");
  const { pull } = onPull;
  if (order.verb === "land" && pull.inMergeQueue) return already(`#${pull.number} is in the merge queue.`);

  const job = { ...onPull.job, landing: { head: pull.head, until: board.now + ORDER_LIFE } };
  const checklist = checklistOf({ ...onPull, job }, target.held, order.acceptNotes ?? false);
  const name = `#${pull.number} at ${pull.head.slice(0, 7)}`;
  if (!checklist.every(({ met }) => met))
    return { response: { state: "refused", text: `${name} cannot land.`, checklist } };
  if (order.verb === "landable")
    return { response: { state: "already", text: `${name} can land.`, checklist } };
  if (origin.inComment && (job.headSince ?? 0) > origin.at + SECOND)
    return refuse(`#${pull.number} has changed since you asked.`, "Look at the new head, then ask again.");
  return { response: done(`${name} is being merged.`), job };
}

/** The lines explain. What decides is the last, which asks the rules themselves. */
function checklistOf(item: PullItem, held: boolean, acceptNotes: boolean): Condition[] {
  const { board, job, pull } = item;
  const { missing, passed } = reviewOf(job);
  const awaited = missing.map((role) => reviewName(role).toLowerCase()).join(" and the ");
  const notes = notesOn(item).join("; ");
  const behind = isBehind(item) && !board.snapshot.repository.rules.mergeQueue;
  const conditions = [
    unless("Not on hold", held && "`unhold` ends the hold"),
    unless(
      "Every review passed this head",
      !passed && (awaited ? `awaits the ${awaited}` : "changes were asked for"),
    ),
    unless("CI passed on this head", troubleWithCi(item)),
    unless(
      "Nothing is left to answer",
      renderCauses({ ...sendBackOf(item), findings: [], failedChecks: [] }),
    ),
    unless("No conflicts", pull.mergeState === "conflicting" && `it conflicts with ${pull.base}`),
    unless("Tested with the latest base", behind && "`sync` merges the base in"),
    unless(
      "No notes to read",
      !acceptNotes && notes && `${notes} (\`--accept-notes\` lands it all the same)`,
    ),
  ];
  if (!conditions.every(({ met }) => met)) return conditions;
  const decision = decide(item);
  const final = land([{ item, decision }]).get(job.number) ?? decision;
  return [
    ...conditions,
    unless("Nothing else stands in the way", final.reason !== "merging" && renderDecision(final)),
  ];
}

function troubleWithCi(item: PullItem): string | undefined {
  const failed = checksIn(item.pull.checks, "failed");
  if (failed.length > 0) return `${renderNames(failed)} failed`;
  const wait = awaitChecks(item);
  if (wait) return wait.reason === "ci-pending" ? "it has not finished" : renderDecision(wait);
  return lacksCi(item) ? 'none ran; a repository without CI says `"ci": "none"`' : undefined;
}

function renderDecision({ reason, detail, notes = [] }: Decision): string {
  return [`${REASONS[reason].text}.`, detail, ...notes].filter(Boolean).join(" ");
}

function unless(name: string, trouble: string | false | undefined): Condition {
  return trouble ? { name, met: false, detail: trouble } : { name, met: true };
}
