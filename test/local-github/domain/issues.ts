import { authorize, authorizeOwn, hasRole } from "./access.ts";
import { assign, newItemFields, recordEvent } from "./items.ts";
import { attachLabels } from "./labels.ts";
import type { Account, Actor, EventDetails, Issue, Repository, StateReason } from "./model.ts";
import { invalid, notFound } from "./refusal.ts";

export type NewIssue = {
  title: string;
  body?: string;
  labels?: string[];
  /** Labels from an issue template, which GitHub applies in the name of whoever submits it. */
  templateLabels?: string[];
  assignees?: Account[];
  type?: string;
};

/** Labels and assignees from someone who may not set them are dropped without an error. */
export function openIssue(actor: Actor, repo: Repository, input: NewIssue): Issue {
  authorize(actor, repo, "read", "issues");
  const fields = newItemFields(actor, repo, input, "issues");
  const issue = repo.hub.create<Issue>("Issue", {
    ...fields,
    type: input.type,
    blockedBy: [],
    blocking: [],
    subIssues: [],
  });
  repo.items.set(issue.number, issue);
  attachLabels(actor, issue, input.templateLabels ?? []);
  if (hasRole(repo, actor.account, "triage")) {
    attachLabels(actor, issue, input.labels ?? []);
    assign(actor, issue, input.assignees ?? []);
  }
  return issue;
}

export function closeIssue(actor: Actor, issue: Issue, stateReason: StateReason = "completed"): void {
  authorizeOwn(actor, issue, "triage");
  markIssueClosed(actor, issue, { stateReason });
}

export function markIssueClosed(actor: Actor, issue: Issue, details: EventDetails): void {
  if (issue.state === "closed") return;
  issue.state = "closed";
  issue.stateReason = details.stateReason;
  issue.closedAt = issue.repo.hub.clock.now();
  recordEvent(actor, issue, "ClosedEvent", details);
}

export function reopenIssue(actor: Actor, issue: Issue): void {
  authorizeOwn(actor, issue, "triage");
  if (issue.state === "open") return;
  issue.state = "open";
  issue.stateReason = "reopened";
  issue.closedAt = undefined;
  recordEvent(actor, issue, "ReopenedEvent", { stateReason: "reopened" });
}

/** Neither this nor closing the blocker moves the waiting issue's `updatedAt`. */
export function addBlocker(actor: Actor, issue: Issue, blocker: Issue): void {
  authorize(actor, issue.repo, "triage", "issues");
  if (issue === blocker) throw invalid("Issue", "Target issue cannot be the same as the source issue");
  if (issue.blockedBy.includes(blocker)) throw invalid("Issue", "Target issue has already been taken");
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
}

export function removeBlocker(actor: Actor, issue: Issue, blocker: Issue): void {
  authorize(actor, issue.repo, "triage", "issues");
  if (!issue.blockedBy.includes(blocker)) throw notFound();
  issue.blockedBy = issue.blockedBy.filter((other) => other !== blocker);
  blocker.blocking = blocker.blocking.filter((other) => other !== issue);
}

export function addSubIssue(actor: Actor, parent: Issue, child: Issue, replaceParent = false): void {
  authorize(actor, parent.repo, "triage", "issues");
  for (let above: Issue | undefined = parent; above; above = above.parent)
    if (above === child) throw invalid("Issue", "Sub issue may not create a circular dependency");
  if (child.parent && replaceParent) removeSubIssue(actor, child.parent, child);
  if (child.parent) throw invalid("Issue", "Sub issue may only have one parent");
  child.parent = parent;
  parent.subIssues.push(child);
}

export function removeSubIssue(actor: Actor, parent: Issue, child: Issue): void {
  authorize(actor, parent.repo, "triage", "issues");
  if (child.parent !== parent) throw notFound();
  child.parent = undefined;
  parent.subIssues = parent.subIssues.filter((other) => other !== child);
}
