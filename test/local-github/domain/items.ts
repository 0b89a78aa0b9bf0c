import { authorize, authorizeOwn, isCollaborator, scopeOf } from "./access.ts";
import { fullName } from "./addresses.ts";
import type {
  Account,
  Actor,
  EventDetails,
  Issue,
  Item,
  ItemEvent,
  ItemFields,
  Pull,
  Repository,
} from "./model.ts";
import { found, invalid } from "./refusal.ts";
import { newWriting, rewrite, touch } from "./writing.ts";

/** What issues and pull requests share, including one sequence of numbers. */
export function newItemFields(
  actor: Actor,
  repo: Repository,
  { title, body = "" }: { title: string; body?: string },
  lag: "issues" | "pulls",
): ItemFields {
  checkTitle(title);
  return {
    ...newWriting(actor, repo, body, lag),
    number: repo.items.size + 1,
    title,
    state: "open",
    labels: [],
    assignees: [],
    comments: [],
    events: [],
  };
}

export function readItem(repo: Repository, number: number): Item {
  const message = `Could not resolve to an issue or pull request with the number of ${number}.`;
  return found(repo.items.get(number), message);
}

export function readIssue(repo: Repository, number: number): Issue {
  const item = repo.items.get(number);
  const message = `Could not resolve to an Issue with the number of ${number}.`;
  return found(item?.kind === "Issue" ? item : undefined, message);
}

export function readPull(repo: Repository, number: number): Pull {
  const item = repo.items.get(number);
  const message = `Could not resolve to a PullRequest with the number of ${number}.`;
  return found(item?.kind === "PullRequest" ? item : undefined, message);
}

export function recordEvent(
  actor: Actor,
  item: Item,
  kind: ItemEvent["kind"],
  details: EventDetails = {},
): void {
  const { hub } = item.repo;
  const fields = { ...details, item, actor: actor.account, indexedAt: hub.visibleAt("labels") };
  item.events.push(hub.create<ItemEvent>(kind, fields));
  touch(item);
  const isPull = item.kind === "PullRequest";
  hub.emit("item-event", { repo: fullName(item.repo), number: item.number, isPull, kind });
}

/** A new title leaves `lastEditedAt` alone: only its event shows it. */
export function editItem(actor: Actor, item: Item, { title, body }: { title?: string; body?: string }): void {
  if (title === undefined && body === undefined) return;
  authorizeOwn(actor, item, "write");
  if (title !== undefined) checkTitle(title);
  if (body !== undefined) rewrite(actor, item, body);
  if (title !== undefined && title !== item.title) {
    recordEvent(actor, item, "RenamedTitleEvent", { rename: { from: item.title, to: title } });
    item.title = title;
  }
}

/** Those who cannot be assigned are skipped without an error. */
export function assign(actor: Actor, item: Item, accounts: Account[]): void {
  authorize(actor, item.repo, "triage", scopeOf(item));
  for (const subject of accounts) {
    if (item.assignees.includes(subject) || !isAssignable(item, subject)) continue;
    item.assignees.push(subject);
    recordEvent(actor, item, "AssignedEvent", { subject });
  }
}

export function unassign(actor: Actor, item: Item, accounts: Account[]): void {
  authorize(actor, item.repo, "triage", scopeOf(item));
  for (const subject of item.assignees.filter((assignee) => accounts.includes(assignee))) {
    item.assignees = item.assignees.filter((assignee) => assignee !== subject);
    recordEvent(actor, item, "UnassignedEvent", { subject });
  }
}

export function replaceAssignees(actor: Actor, item: Item, accounts: Account[]): void {
  const dropped = item.assignees.filter((assignee) => !accounts.includes(assignee));
  unassign(actor, item, dropped);
  assign(actor, item, accounts);
}

function isAssignable(item: Item, account: Account): boolean {
  const tookPart = [item, ...item.comments].some(({ author }) => author === account);
  return account.kind === "User" && (tookPart || isCollaborator(item.repo, account));
}

function checkTitle(title: string): void {
  if (!title.trim()) throw invalid("Issue", "Title can't be blank", "missing_field", "title");
  if ([...title].length > 256) throw invalid("Issue", "Title is too long (maximum is 256 characters)");
}
