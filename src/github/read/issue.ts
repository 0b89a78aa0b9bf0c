import type { Issue } from "../../core/model/board.ts";
import type { Stamp } from "../cache.ts";
import type { Context } from "../context.ts";
import { type RawConversation, readConversation, selectConversation } from "./conversation.ts";
import { ACTOR, digestOf, ENTRY, parseActor, type RawActor, type RawEntry, stampOf } from "./entry.ts";
import { type List, type Page, readList, selectList } from "./lists.ts";
import { optional } from "./query.ts";

const EDITS: List = { on: "Issue", field: "userContentEdits", size: 20, nodes: `editedAt editor ${ACTOR}` };
const BLOCKERS: List = {
  on: "Issue",
  field: "blockedBy",
  size: 50,
  nodes: "number repository { nameWithOwner }",
};

export const ISSUE_ROW = `${ENTRY} ${optional("blockedBy", "blockers: blockedBy(first: 1) { totalCount }")}`;

export const ISSUE = `
  ${ISSUE_ROW} ${selectConversation("Issue")}
  state repository { nameWithOwner } includesCreatedEdit ${selectList(EDITS)}
  ${optional("issueType", "issueType { name }")}
  ${optional("blockedBy", selectList(BLOCKERS))}`;

export interface RawIssueRow extends RawEntry {
  blockers?: { totalCount: number };
}

export interface RawIssue extends RawIssueRow, RawConversation {
  state: "OPEN" | "CLOSED";
  repository: { nameWithOwner: string };
  includesCreatedEdit: boolean;
  issueType?: { name: string } | null;
  userContentEdits: Page<{ editedAt: string; editor: RawActor }> | null;
  blockedBy?: Page<{ number: number; repository: { nameWithOwner: string } }>;
}

export function stampIssue(raw: RawIssueRow): Stamp {
  return stampOf(raw, [raw.blockers]);
}

export async function readIssue(context: Context, raw: RawIssue): Promise<Issue> {
  const [{ conversation, renames, otherLabelEvents }, history, blockers] = await Promise.all([
    readConversation(context, "Issue", raw),
    readList(context, EDITS, raw.id, raw.userContentEdits),
    raw.blockedBy ? readList(context, BLOCKERS, raw.id, raw.blockedBy) : [],
  ]);
  // The history is newest first, and the first edit adds the original text to it as well.
  const bodyEdits = history
    .toReversed()
    .slice(raw.includesCreatedEdit ? 1 : 0)
    .map(({ editor, editedAt }) => ({ actor: parseActor(editor), at: Date.parse(editedAt) }));
  return {
    ...conversation,
    state: raw.state === "OPEN" ? "open" : "closed",
    // GitHub's web editor saves CRLF, whatever the text had before.
    textHash: digestOf([raw.title, raw.body.replace(/\r\n?/g, "\n")]),
    edits: [...bodyEdits, ...renames].sort((a, b) => a.at - b.at),
    ...(otherLabelEvents.length > 0 && { otherLabelEvents }),
    blockedBy: blockers
      .map(({ number, repository: { nameWithOwner } }) =>
        nameWithOwner === raw.repository.nameWithOwner ? `#${number}` : `${nameWithOwner}#${number}`,
      )
      .sort(),
    ...(raw.issueType && { type: raw.issueType.name.toLowerCase() }),
  };
}
