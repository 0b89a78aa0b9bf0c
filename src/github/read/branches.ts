import type { Branch, PullOfBranch } from "../../core/model/board.ts";
import type { Context } from "../context.ts";
import { type List, type Page, readList, selectList } from "./lists.ts";
import { PULL_STATES } from "./pull.ts";

export const BRANCH_PULL = "number state closedAt isCrossRepository";

const PULLS: List = { on: "Ref", field: "associatedPullRequests", size: 10, nodes: BRANCH_PULL };

/** `query` matches anywhere in a name, so `readBranches` filters again. */
export const BRANCH_FILTER = 'refPrefix: "refs/heads/", query: "ai-"';
export const BRANCH = `id name target { oid ... on Commit { messageBody } } ${selectList(PULLS)}`;

export interface RawBranchPull {
  number: number;
  state: keyof typeof PULL_STATES;
  closedAt: string | null;
  isCrossRepository: boolean;
}

export interface RawBranch {
  id: string;
  name: string;
  target: { oid: string; messageBody?: string };
  associatedPullRequests: Page<RawBranchPull>;
}

export function readBranches(context: Context, refs: RawBranch[]): Promise<Branch[]> {
  return Promise.all(
    refs
      .filter(({ name }) => /^ai-\d+-/.test(name))
      .map(async ({ id, name, target, associatedPullRequests }) => ({
        name,
        head: target.oid,
        pulls: parseBranchPulls(await readList(context, PULLS, id, associatedPullRequests)),
        ...(/^Route-step: /m.test(target.messageBody ?? "") && { fromRoute: true }),
      })),
  );
}

/** Anyone can give a fork's branch the name of one of ours. */
export function parseBranchPulls(pulls: RawBranchPull[]): PullOfBranch[] {
  return pulls
    .filter((pull) => !pull.isCrossRepository)
    .map(({ number, state, closedAt }) => ({
      number,
      state: PULL_STATES[state],
      ...(closedAt && { closedAt: Date.parse(closedAt) }),
    }))
    .sort((a, b) => a.number - b.number);
}
