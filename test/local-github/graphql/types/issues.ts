import { hasRole } from "../../domain/access.ts";
import { commentUrl } from "../../domain/addresses.ts";
import { timestamp } from "../../domain/clock.ts";
import type { Comment, Edit, Issue } from "../../domain/model.ts";
import { issuesClosedBy } from "../../domain/pushes.ts";
import { Refusal } from "../../domain/refusal.ts";
import { type Context, type Fields, nodeFields, none, type Types, taking, toEnum } from "../fields.ts";
import { actorNode } from "./accounts.ts";
import { itemFields, writingFields } from "./items.ts";

const issue: Fields<Issue> = {
  ...itemFields,
  // A duplicate reads as NOT_PLANNED unless the query opts in.
  stateReason: taking(
    ["enableDuplicate"],
    ({ stateReason }, { enableDuplicate }: { enableDuplicate?: boolean }) =>
      stateReason === "duplicate" && !enableDuplicate ? "NOT_PLANNED" : stateReason && toEnum(stateReason),
  ),
  blockedBy: ({ blockedBy }, _args, context) => readable(blockedBy, context).reverse(),
  blocking: ({ blocking }, _args, context) => readable(blocking, context).reverse(),
  issueDependenciesSummary: ({ blockedBy, blocking }) => ({
    blockedBy: blockedBy.filter(isOpen).length,
    blocking: blocking.filter(isOpen).length,
    totalBlockedBy: blockedBy.length,
    totalBlocking: blocking.length,
  }),
  parent: ({ parent }) => parent,
  subIssues: ({ subIssues }, _args, context) => readable(subIssues, context),
  subIssuesSummary: ({ subIssues }) => {
    const total = subIssues.length;
    const completed = total - subIssues.filter(isOpen).length;
    return { total, completed, percentCompleted: total && Math.floor((100 * completed) / total) };
  },
  closedByPullRequestsReferences: taking(
    ["includeClosedPrs"],
    (closed, args: { includeClosedPrs?: boolean }) =>
      [...closed.repo.items.values()].filter(
        (item) =>
          item.kind === "PullRequest" &&
          (args.includeClosedPrs || item.state === "open" || item.merge) &&
          issuesClosedBy(item).includes(closed),
      ),
  ),
  isPinned: () => false,
  issueType: ({ type, repo }) => {
    if (repo.hub.quirks.withholdsIssueTypes) throw new Refusal(403, "Resource not accessible by integration");
    return type ? { name: type } : null;
  },
};

const comment: Fields<Comment> = {
  ...writingFields,
  url: commentUrl,
  issue: ({ item }) => (item.kind === "Issue" ? item : null),
  pullRequest: ({ item }) => (item.kind === "PullRequest" ? item : null),
};

const edit: Fields<Edit> = {
  ...nodeFields,
  createdAt: ({ createdAt }) => timestamp(createdAt),
  editedAt: ({ editedAt }) => timestamp(editedAt),
  deletedAt: none,
  editor: ({ editor }) => actorNode(editor),
  // Despite its name, this is the whole text.
  diff: ({ body }) => body,
};

export const issueTypes: Types = {
  Issue: issue,
  IssueType: {
    id: ({ name }: { name: string }) => `IT_${name}`,
    name: ({ name }: { name: string }) => name,
    description: () => null,
    color: () => "GRAY",
  },
  IssueComment: comment,
  UserContentEdit: edit,
};

function isOpen({ state }: Issue): boolean {
  return state === "open";
}

function readable(issues: Issue[], { actor }: Context): Issue[] {
  return issues.filter(({ repo }) => hasRole(repo, actor.account, "read"));
}
