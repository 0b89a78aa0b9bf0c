import { COMMAND_LABELS, LABELS } from "../../core/labels.ts";
import type { Comment, Conversation, Issue, LabelEvent } from "../../core/model/board.ts";
import type { Context } from "../context.ts";
import { ACTOR, parseActor, type RawActor, type RawEntry, readEntry } from "./entry.ts";
import { type List, type Page, readList, selectList } from "./lists.ts";

type ItemType = "Issue" | "PullRequest";

export const COMMENT = `id body createdAt author ${ACTOR}`;

export interface RawComment {
  id: string;
  body: string;
  createdAt: string;
  author: RawActor;
}

type RawEvent = { id: string; createdAt: string; actor: RawActor } & (
  | { __typename: "LabeledEvent" | "UnlabeledEvent"; label: { name: string } }
  | { __typename: "RenamedTitleEvent" }
);

export interface RawConversation extends RawEntry {
  body: string;
  assignees: Page<{ login: string }>;
  comments: Page<RawComment>;
  timelineItems: Page<RawEvent>;
}

function listsOf(on: ItemType) {
  const event = `id createdAt actor ${ACTOR}`;
  return {
    assignees: { on, field: "assignees", size: 10, nodes: "login" },
    comments: { on, field: "comments", size: 100, nodes: COMMENT },
    events: {
      on,
      field: "timelineItems",
      filter: "itemTypes: [LABELED_EVENT, UNLABELED_EVENT, RENAMED_TITLE_EVENT]",
      size: 100,
      nodes: `__typename
        ... on LabeledEvent { ${event} label { name } }
        ... on UnlabeledEvent { ${event} label { name } }
        ... on RenamedTitleEvent { ${event} }`,
    },
  } satisfies Record<string, List>;
}

/** To be selected beside `ENTRY`. */
export function selectConversation(on: ItemType): string {
  return `body ${Object.values(listsOf(on)).map(selectList).join(" ")}`;
}

export async function readConversation(
  context: Context,
  on: ItemType,
  raw: RawConversation,
): Promise<{ conversation: Conversation; renames: Issue["edits"]; otherLabelEvents: LabelEvent[] }> {
  const lists = listsOf(on);
  const [entry, assignees, comments, events] = await Promise.all([
    readEntry(context, raw),
    readList(context, lists.assignees, raw.id, raw.assignees),
    readList(context, lists.comments, raw.id, raw.comments),
    readList(context, lists.events, raw.id, raw.timelineItems),
  ]);
  const labelEvents = events.flatMap(parseLabelEvent);
  return {
    conversation: {
      ...entry,
      body: raw.body,
      assignees: assignees.map(({ login }) => login),
      comments: comments.map((comment) => parseComment(comment, comment.createdAt)),
      labelEvents: labelEvents.filter(({ label }) => COMMAND_LABELS.some((command) => command === label)),
    },
    otherLabelEvents: labelEvents.filter(({ label }) => !Object.hasOwn(LABELS, label)),
    renames: events
      .filter((event) => event.__typename === "RenamedTitleEvent")
      .map((event) => ({ actor: parseActor(event.actor), at: Date.parse(event.createdAt) })),
  };
}

export function parseComment({ id, author, body }: RawComment, shownAt: string): Comment {
  return { id, author: parseActor(author), at: Date.parse(shownAt), body };
}

function parseLabelEvent(event: RawEvent): LabelEvent[] {
  if (event.__typename === "RenamedTitleEvent") return [];
  const label = event.label.name.toLowerCase();
  const added = event.__typename === "LabeledEvent";
  return [{ id: event.id, actor: parseActor(event.actor), at: Date.parse(event.createdAt), label, added }];
}
