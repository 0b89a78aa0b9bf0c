import { defuse } from "../defuse.ts";
import { isPending } from "../feedback.ts";
import { type Item, subjectOf } from "../item.ts";
import { isOwn, marker } from "../marker.ts";
import type { Pull, Thread } from "../model/board.ts";
import type { Job, PlacedFinding, Verdict } from "../model/ledger.ts";
import type { Action, Write } from "../model/write.ts";
import { onceFor, receiptOf, writeOnce } from "../receipt.ts";
import { renderFinding } from "../send-back.ts";
import { cut, LIMITS, oneLine } from "../text.ts";
import { lastVerdict, reviewName, reviewOf } from "../verdicts.ts";
import { quote } from "./comment.ts";

const OUTCOMES: Record<Verdict["verdict"], string> = {
  pass: "passed",
  "pass-notes": "passed, with notes",
  changes: "changes needed",
};

/** Verdicts that are not on the pull request yet, each with its write if one is due. */
export function unpostedVerdicts({ board, job, pull }: Item): { verdict: Verdict; writes: Write[] }[] {
  if (pull?.state !== "open") return [];
  return job.verdicts.flatMap((verdict) => {
    if (pull.reviews.some((review) => isOwn(board, review, `review:${verdict.id}`))) return [];
    // One line that GitHub will not take fails the whole review, so the second try has no inline comments.
    const inline = receiptOf(board, onceFor(job.number, `review:${verdict.id}`))?.state !== "refused";
    const once = onceFor(job.number, `${inline ? "review" : "plain-review"}:${verdict.id}`);
    const settled = ["done", "refused"].includes(receiptOf(board, once)?.state ?? "");
    return settled ? [] : [{ verdict, writes: writeOnce(board, once, reviewAction(pull, verdict, inline)) }];
  });
}

/** A verdict that a later one replaces is kept only until it has been posted. */
export function dropPostedVerdicts(item: Item): Job {
  const { job } = item;
  const replaced = job.verdicts.filter((verdict) => verdict !== lastVerdict(job, verdict.role));
  if (replaced.length === 0) return job;
  const unposted = unpostedVerdicts(item).map(({ verdict }) => verdict);
  return {
    ...job,
    verdicts: job.verdicts.filter((verdict) => !replaced.includes(verdict) || unposted.includes(verdict)),
  };
}

function reviewAction(pull: Pull, verdict: Verdict, allowInline: boolean): Action {
  // An open thread can block a merge, which a plain pass must not do.
  const inline =
    allowInline && verdict.verdict !== "pass" ? verdict.findings.filter((finding) => finding.inline) : [];
  const rest = verdict.findings.filter((finding) => !inline.includes(finding));
  const body = [
    marker(`review:${verdict.id}`),
    `**${reviewName(verdict.role)}: ${OUTCOMES[verdict.verdict]}.**`,
    `<sub>Automated review of ${verdict.commit.slice(0, 7)} by ${defuse(oneLine(verdict.agent))}. It is not an approval.</sub>`,
    quote(defuse(verdict.summary)),
    ...rest.map(
      (finding) => `- ${severityOf(finding)}${defuse(renderFinding(finding)).replaceAll("\n", "\n  ")}`,
    ),
  ].join("\n\n");
  const comments = inline.map((finding) => ({
    path: finding.path ?? "",
    line: finding.line ?? 1,
    body: `${marker(`finding:${verdict.role}:${verdict.id}`)}\n\n${severityOf(finding)}${defuse(finding.message)}`,
  }));
  return {
    kind: "post-review",
    on: subjectOf(pull),
    head: verdict.commit,
    body: cut(body, LIMITS.postedBody),
    comments,
  };
}

function severityOf({ severity }: PlacedFinding): string {
  return severity ? `**${defuse(oneLine(severity))}:** ` : "";
}

/** Resolving a thread withdraws the feedback in it, so one with an unanswered reply stays open. */
export function resolveFixedThreads(item: Item): Write[] {
  const { board, job, pull } = item;
  if (pull?.state !== "open") return [];
  return pull.threads
    .filter(({ resolved, comments }) => !resolved && !comments.some(({ id }) => isPending(job, id)))
    .filter((thread) => isFixed(item, thread))
    .flatMap(({ id }) =>
      writeOnce(board, onceFor(job.number, `resolve:${id}`), {
        kind: "resolve-thread",
        on: subjectOf(pull),
        thread: id,
      }),
    );
}

/** A later review passed, or the same reviewer no longer finds anything in that file. */
function isFixed({ board, job }: Item, { comments, path }: Thread): boolean {
  const [opening] = comments;
  const [, role, id] =
    (opening && isOwn(board, opening) && /finding:([\w-]+):(\S+)/.exec(opening.body)) || [];
  if (id === undefined) return false;
  const { verdicts, passed } = reviewOf(job);
  const later = verdicts.find((verdict) => verdict.role === role);
  if (later?.id === id) return false;
  if (!later) return passed;
  return later.verdict !== "changes" || !later.findings.some((finding) => finding.path === path);
}
