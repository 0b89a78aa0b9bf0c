import type { ItemNumber, Millis } from "../../core/model/basics.ts";
import type { BlockerState } from "../../core/model/board.ts";
import type { Context } from "../context.ts";
import type { Details } from "../github.ts";
import type { RepoName } from "../transport/address.ts";
import { BRANCH_PULL, parseBranchPulls, type RawBranchPull } from "./branches.ts";
import { ISSUE, type RawIssue, readIssue, stampIssue } from "./issue.ts";
import { LARGEST_PAGE, nodesOf, type Page, readRepositoryList, selectList } from "./lists.ts";
import { PULL, type RawPull, readPull, stampPull } from "./pull.ts";

/** A larger number is not a GraphQL `Int`, and would fail its whole batch. */
const LARGEST_NUMBER = 2 ** 31 - 1;

/** One thing to read, as a part of a batch. */
export interface Lookup<Raw = unknown> {
  repo: RepoName;
  /** One field of a repository. */
  field: string;
  /** The fragment that `field` spreads, which a batch holds once. */
  fragment?: string;
  /** How heavy it is for GitHub, counted in issues. */
  weight: number;
  /** Reads any further pages, and adds the result. `readAt` is when the batch was sent. */
  take(raw: Raw, details: Details, readAt: Millis): Promise<void>;
  /** Records that GitHub did not find it. */
  miss?(details: Details, absent: "repository" | "item"): void;
}

/** Losing sight of the whole repository says nothing about one of its items. */
function gone(number: ItemNumber): Lookup["miss"] {
  return (details, absent) => absent === "item" && details.gone.push(number);
}

/** `issue(number:)` would answer NOT_FOUND for a pull request, which must not be taken for gone. */
export function lookUpIssue(context: Context, number: ItemNumber): Lookup<RawIssue> {
  return {
    repo: context.repo,
    field: `issueOrPullRequest(number: ${number}) { __typename ...IssueDetails }`,
    fragment: `fragment IssueDetails on Issue { ${ISSUE} }`,
    weight: 1,
    miss: gone(number),
    async take(raw, details, readAt) {
      if (raw.number !== number) return;
      const issue = await readIssue(context, raw);
      context.cache.keep(issue, stampIssue(raw), readAt);
      details.issues.push(issue);
    },
  };
}

export function lookUpPull(context: Context, number: ItemNumber): Lookup<RawPull> {
  return {
    repo: context.repo,
    field: `issueOrPullRequest(number: ${number}) { __typename ...PullDetails }`,
    fragment: `fragment PullDetails on PullRequest { ${PULL} }`,
    weight: 4,
    miss: gone(number),
    async take(raw, details, readAt) {
      if (raw.number !== number) return;
      const pull = await readPull(context, raw);
      const { reviewThreads: threads } = raw;
      context.cache.keep(
        pull,
        threads.pageInfo.hasNextPage ? undefined : stampPull(raw, nodesOf(threads)),
        readAt,
      );
      details.pulls.push(pull);
    },
  };
}

interface RawBlocker {
  repository?: { isPrivate: boolean };
  issueState?: "OPEN" | "CLOSED";
  stateReason?: string | null;
  pullState?: "OPEN" | "CLOSED" | "MERGED";
}

/** References come from issue text, so one that can name nothing is not asked for. */
export function lookUpBlocker({ repo, guest }: Context, reference: string): Lookup<RawBlocker>[] {
  const [, owner = repo.owner, name = repo.name, digits] =
    /^(?:([\w.-]+)\/([\w.-]+))?#(\d+)$/.exec(reference) ?? [];
  const number = Number(digits);
  if (!(number <= LARGEST_NUMBER)) return [];
  const ifPublic =
    guest && !reference.startsWith("#") ? "... on RepositoryNode { repository { isPrivate } }" : "";
  const lookup: Lookup<RawBlocker> = {
    repo: { owner, name },
    field: `issueOrPullRequest(number: ${number}) {
      ... on Issue { issueState: state stateReason } ... on PullRequest { pullState: state } ${ifPublic}
    }`,
    weight: 0.25,
    miss(details) {
      details.blockers[reference] = "missing";
    },
    async take(raw, details) {
      details.blockers[reference] = raw.repository?.isPrivate ? "missing" : parseBlocker(raw);
    },
  };
  return [lookup];
}

function parseBlocker({ issueState, stateReason, pullState }: RawBlocker): BlockerState {
  if ((issueState ?? pullState) === "OPEN") return "open";
  // An issue that was closed before GitHub had reasons has none.
  const done = pullState ? pullState === "MERGED" : (stateReason ?? "COMPLETED") === "COMPLETED";
  return done ? "done" : "dropped";
}

/** By name and not by ref, because the branch may have been deleted. */
export function lookUpBranch(context: Context, branch: string): Lookup<Page<RawBranchPull>> {
  const filter = `headRefName: ${JSON.stringify(branch)}`;
  const list = { field: "pullRequests", filter, size: LARGEST_PAGE, nodes: BRANCH_PULL };
  return {
    repo: context.repo,
    field: selectList(list),
    weight: 0.5,
    async take(first, details) {
      details.branches[branch] = parseBranchPulls(await readRepositoryList(context, list, first));
    },
  };
}
