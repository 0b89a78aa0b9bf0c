import { AREA, createLabel, PRIORITIES, STORY } from "../../filing/labels.ts";
import { type Item, stop, subjectOf } from "../../item.ts";
import { marker } from "../../marker.ts";
import type { ItemNumber } from "../../model/basics.ts";
import type { Issue } from "../../model/board.ts";
import type { Job } from "../../model/ledger.ts";
import type { ApprovedStory, RouteStep } from "../../model/route.ts";
import type { Action, Write } from "../../model/write.ts";
import { type Once, oncePerStart, receiptOf, writeOnce } from "../../receipt.ts";
import type { StepAction } from "../actions.ts";
import { findRoute, namesOf, own } from "../catalogue.ts";
import { noteOf, previousHandoff, recordOf } from "../progress.ts";
import { sendBack } from "../send-back.ts";
import { writing } from "../writing.ts";
import { markOfChild } from "./children.ts";
import { parseStory, renderChild, type Story } from "./plan.ts";

type Filing = Extract<Action, { kind: "create-issue" }>;

/** Has the last step's plan approved, then files it as sub-issues. */
export function fileStory(item: Item, step: RouteStep): ReturnType<StepAction> {
  const { job, issue } = item;
  const handed = previousHandoff(item, step);
  if (!handed || !issue) return {};
  const story = parseStory(handed);
  if ("problems" in story) return sendBack(item, handed, story.problems);
  const approved = job.route?.story;
  const isApproved = approved && approved.plannedAt === recordOf(job, handed.from)?.at;
  return isApproved
    ? file({ ...item, issue }, step, story, approved)
    : stop(item, "step-approval", story.question);
}

/** Nothing, unless the plan is the very one that the writer was asked about. */
export function approveStory(item: Item, step: RouteStep, by: string): Job["route"] {
  const { route, stop } = item.job;
  const handed = previousHandoff(item, step);
  const story = handed && parseStory(handed);
  const plannedAt = handed && recordOf(item.job, handed.from)?.at;
  const wasAsking = story && "question" in story && story.question === stop?.detail;
  if (!route || !wasAsking || plannedAt === undefined) return undefined;
  return { ...route, returned: undefined, story: { by, plannedAt, filed: {} } };
}

function file(
  item: Item & { issue: Issue },
  step: RouteStep,
  { children }: Story,
  approved: ApprovedStory,
): ReturnType<StepAction> {
  const { board, job, issue } = item;
  const filed = { ...approved.filed };
  const due: [Once, Action][] = [];
  const on = subjectOf(issue);
  const labelling = oncePerStart(job, "story");
  if (!issue.labels.includes(STORY) && receiptOf(board, labelling)?.state !== "done")
    due.push(
      [oncePerStart(job, "story-label"), createLabel(STORY)],
      [labelling, { kind: "add-labels", on, labels: [STORY] }],
    );

  for (const child of children.filter(({ id }) => !own(filed, id))) {
    const blockers = child.dependsOn.flatMap((id) => own(filed, id) ?? []);
    if (blockers.length < child.dependsOn.length) continue;
    const mark = markOfChild(job.number, approved, child.id);
    const origin = `Part of #${job.number}. Planned by an automated agent, and approved by ${approved.by}.`;
    const body = [marker(mark), origin, renderChild(child, blockers)].join("\n\n");
    const filing: Filing = {
      kind: "create-issue",
      title: child.title,
      body,
      labels: labelsFor(item),
      story: on,
    };
    const once = oncePerStart(job, mark);
    const number = receiptOf(board, once)?.number ?? findFiled(item, filing);
    if (number === "none") due.push([once, filing]);
    else if (number !== "unread") filed[child.id] = number;
  }

  const next = { ...job, route: job.route && { ...job.route, story: { ...approved, filed } } };
  const refusal = due.map(([once]) => receiptOf(board, once)).find((receipt) => receipt?.state === "refused");
  if (refusal) return stop({ ...item, job: next }, "step-refused", refusal.detail ?? "");
  // The numbers must be in the ledger before the step ends.
  if (due.length > 0 || children.some(({ id }) => !own(approved.filed, id))) {
    const writes = due.flatMap(([once, action]): Write[] => writeOnce(board, once, action));
    return { ...writing(item, step, writes), job: next };
  }
  const list = children.map(({ id }, at) => `${at + 1}. #${filed[id]}`).join("\n");
  return {
    handoff: noteOf(`${approved.by} approved the plan. This story closes when these have:\n\n${list}`),
  };
}

/** A kill can lose the receipt. Only the exact text counts, since other workflows post under a bot's login too. */
function findFiled({ board }: Item, { title, body }: Filing): ItemNumber | "none" | "unread" {
  const issues = board.snapshot.index.issues
    .filter(
      (entry) => entry.title === title && board.isLoopLogin(entry.author) && !board.isGone(entry.number),
    )
    .map(({ number }) => board.issue(number));
  if (issues.includes(undefined)) return "unread";
  const numbers = issues.flatMap((issue) => (issue?.body === body ? issue.number : []));
  return numbers.length > 0 ? Math.min(...numbers) : "none";
}

/** A sub-issue keeps its story's priority and areas, and any label that calls for a person's merge. */
function labelsFor({ board, issue }: Item): string[] {
  const { catalogue } = board.snapshot;
  const guarding = namesOf(catalogue, "routes").flatMap((name) => {
    const route = findRoute(catalogue, name);
    return (route?.merge && route.when?.labels) || [];
  });
  const isKept = (label: string) => label.startsWith(AREA) || [...PRIORITIES, ...guarding].includes(label);
  return ["ai-ready", ...(issue?.labels.filter(isKept) ?? [])];
}
