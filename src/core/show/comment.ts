import { renderComparison } from "../attempts/render.ts";
import type { Board } from "../board.ts";
import { defuse } from "../defuse.ts";
import { subjectOf } from "../item.ts";
import { isOwn, marker } from "../marker.ts";
import type { ItemNumber } from "../model/basics.ts";
import type { Comment, Conversation } from "../model/board.ts";
import type { Status } from "../model/plan.ts";
import type { Write } from "../model/write.ts";
import { nextStepOf, REASONS, type Reason, type Turn } from "../reasons.ts";
import { onceFor, receiptOf, writeOnce } from "../receipt.ts";
import { cut, fence, LIMITS, oneLine } from "../text.ts";
import { LONGEST_LAG } from "../time.ts";
import { renderUsage } from "../usage.ts";
import { renderSteps, renderStepsBefore } from "./steps.ts";

/** The comment has two parts: the loop's status, and below it whatever `loop comment` put there. */
export interface CommentParts {
  status: string;
  note: string;
}

const NOTE = `\n\n${marker("note")}\n\n`;

const TURNS: Record<Turn, string> = {
  agent: "the agent",
  loop: "the loop",
  ci: "CI",
  github: "GitHub",
  dependabot: "Dependabot",
  person: "a writer",
  nobody: "nobody",
};

/** Their details are program output, which Markdown would mangle. */
const VERBATIM = new Set<Reason>([
  "check-failed",
  "attempts-spent",
  "postponed",
  "push-refused",
  "workflow-approval",
]);

export function renderStatus(status: Status, on: ItemNumber): string {
  const { reason, detail, notes = [], person, agent, spend, pull, route, comparison } = status;
  const { text, turn } = REASONS[reason];
  const words = detail && defuse(detail);
  const elsewhere = pull !== undefined && pull !== on;
  const facts = [
    `Turn: ${person ? `@${person}` : TURNS[turn]}`,
    renderAgent(agent),
    spend && `Cost so far: ${renderUsage(spend)}`,
    elsewhere && `Pull request: #${pull}`,
    `\`${reason}\``,
  ];
  return [
    `**${text}.**`,
    words && (VERBATIM.has(reason) ? fence(words) : quote(words)),
    notes.length > 0 &&
      `Read before merging:\n${notes.map((note) => `- ${defuse(oneLine(note))}`).join("\n")}`,
    elsewhere ? aimAt(pull, nextStepOf(status)) : nextStepOf(status),
    route && on === status.number && renderSteps(route),
    comparison && renderComparison(comparison),
    renderFooter(facts),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** These labels do nothing on an issue. */
function aimAt(pull: ItemNumber, nextStep: string): string {
  return nextStep.replace(/add `ai-(?:review|changes)`/g, `$& to #${pull}`);
}

/** For an issue whose pull request is under way. Not repeating each step there halves the edits. */
export function renderPointer({ pull, agent, route }: Status): string {
  const text = `**In progress in #${pull}**, which shows whose turn it is and the cost so far.`;
  return [
    text,
    ...(route && pull ? [renderStepsBefore(pull, route)] : []),
    renderFooter([renderAgent(agent)]),
  ].join("\n\n");
}

function renderAgent(agent: string | undefined): string | undefined {
  return agent && `Agent: ${defuse(oneLine(agent))}`;
}

function renderFooter(facts: (string | false | undefined)[]): string {
  return `<sub>${[...facts.filter(Boolean), "automated by repo-ai"].join(" · ")}</sub>`;
}

/** A quotation also ends any code block that the agent left open. */
export function quote(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}

export function statusComments(board: Board, on: Conversation): Comment[] {
  return on.comments.filter((comment) => isOwn(board, comment, "status"));
}

/** Keeps exactly one comment of the loop's on an issue or pull request, saying this. */
export function upsertComment(
  board: Board,
  item: ItemNumber,
  on: Conversation,
  parts: Partial<CommentParts>,
): Write[] {
  const subject = subjectOf(on);
  const [first, ...duplicates] = statusComments(board, on);
  const body = renderComment({ ...parseComment(first?.body ?? ""), ...parts });
  if (!first) return create(board, item, on, body);

  const update: Write[] =
    renderComment(parseComment(first.body)) === body
      ? []
      : [{ item, action: { kind: "update-comment", on: subject, comment: first.id, body } }];
  const deletions = duplicates
    .filter(({ author }) => board.isLoopLogin(author))
    .map(({ id }): Write => ({ item, action: { kind: "delete-comment", on: subject, comment: id } }));
  return [...update, ...deletions];
}

function create(board: Board, item: ItemNumber, on: Conversation, body: string): Write[] {
  const once = onceFor(item, `comment:${on.number}`);
  const action = { kind: "create-comment", on: subjectOf(on), body } as const;
  const receipt = receiptOf(board, once);
  if (receipt?.state !== "done") return writeOnce(board, once, action);
  // It was posted but is not there: the read lags, or someone has deleted it.
  if (board.reached(receipt.at + LONGEST_LAG)) return [{ item, action, receipt: once.key }];
  board.unsettled = true;
  return [];
}

function parseComment(body: string): CommentParts {
  const [status = "", ...note] = body.replaceAll("\r\n", "\n").slice(marker("status").length).split(NOTE);
  return { status: status.trim(), note: note.join(NOTE).trim() };
}

function renderComment({ status, note }: CommentParts): string {
  const half = LIMITS.postedBody / 2 - 100;
  return `${marker("status")}${status && `\n\n${cut(status, half)}`}${note && NOTE + cut(note.trim(), half)}`;
}
