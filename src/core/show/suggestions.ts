import { type Board, byNumber } from "../board.ts";
import { defuse } from "../defuse.ts";
import { type Item, subjectOf } from "../item.ts";
import { marker } from "../marker.ts";
import type { Entry } from "../model/board.ts";
import type { Job, Suggestion } from "../model/ledger.ts";
import type { Write } from "../model/write.ts";
import { type Once, onceFor, writeOnce } from "../receipt.ts";
import { DAY, HOUR } from "../time.ts";

export const SUGGESTION_LIFE = 30 * DAY;
const SUGGESTED = onceFor(0, "suggest:").key;

/** Titles that differ only in case, punctuation or articles are the same suggestion. */
export function gistOf(title: string): string {
  const words =
    title
      .replaceAll("\u2060", "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !["a", "an", "the"].includes(word)).join("-");
}

export function fileSuggestions(item: Item): Write[] {
  const source = `an automated review of #${item.job.pull}`;
  return item.job.suggestions.flatMap((suggestion) => fileSuggestion(item, suggestion, source));
}

/** Unless one like it is open, or was filed lately. */
export function fileSuggestion({ board, job }: Item, { title, body }: Suggestion, source: string): Write[] {
  if (openIssueLike(board, title)) return [];
  return writeOnce(board, onceForSuggestion(job, title), {
    kind: "create-issue",
    title: defuse(title),
    body: `${marker("suggestion")}\n\nSuggested by ${source}.\n\n${defuse(body)}`,
    labels: ["ai-suggested"],
  });
}

export function onceForSuggestion(job: Job, title: string): Once {
  return { item: job.number, key: SUGGESTED + gistOf(title) };
}

export function openIssueLike({ snapshot }: Board, title: string): Entry | undefined {
  const gist = gistOf(title);
  return snapshot.index.issues.filter((entry) => gistOf(entry.title) === gist).sort(byNumber)[0];
}

/** Of the loop's suggestions that were filed lately or are still open, the oldest first. */
export function suggestedGists(board: Board): string[] {
  const open = board.snapshot.index.issues
    .filter(({ labels, author }) => labels.includes("ai-suggested") && board.isLoopLogin(author))
    .sort(byNumber)
    .map(({ title }) => gistOf(title));
  const filed = Object.entries(board.ledger.receipts)
    .filter(([key, { state }]) => key.startsWith(SUGGESTED) && state === "done")
    .sort(([, a], [, b]) => (a.number ?? 0) - (b.number ?? 0))
    .map(([key]) => key.slice(SUGGESTED.length));
  return [...new Set([...open, ...filed])];
}

export function isSuggestion(board: Board, { number, labels }: Entry): boolean {
  const claimed = labels.some((label) => ["ai-ready", "ai-wip", "ai-blocked", "holding"].includes(label));
  return labels.includes("ai-suggested") && !claimed && !board.ledger.jobs[number];
}

/** Closes suggestions that nobody took up, and the later of two that a lost reply made the loop file twice. */
export function closeSuggestions(board: Board): Write[] {
  const firsts = new Map<string, Entry>();
  return board.snapshot.index.issues
    .filter((entry) => isSuggestion(board, entry))
    .sort(byNumber)
    .flatMap((entry) => {
      const first = firsts.get(entry.title) ?? entry;
      firsts.set(entry.title, first);
      const repeated =
        first !== entry && board.isLoopLogin(entry.author) && entry.createdAt - first.createdAt < HOUR;
      if (!repeated && !board.reached(entry.updatedAt + SUGGESTION_LIFE)) return [];
      return writeOnce(board, onceFor(entry.number, "expire"), {
        kind: "close-issue",
        on: subjectOf(entry),
        completed: false,
      });
    });
}
