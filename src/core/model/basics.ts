/** Milliseconds since 1970, by GitHub's clock. */
export type Millis = number;

/**
 * A full commit id.
 * @pattern ^[0-9a-f]{40,64}$
 */
export type Sha = string;

/** @asType integer */
export type ItemNumber = number;

/**
 * A reviewer's name starts with `review-`, and a reporter's with `report-`. Any other role is a builder.
 * @pattern ^[a-z][a-z0-9-]{0,39}$
 */
export type Role = string;
export type BuilderRole = Role;
export type ReviewerRole = Role;

/** One running loop. `machine` is a hash of the host and the checkout, because the ledger may be public. */
export interface Owner {
  machine: string;
  /** Names one process, even across reboots. Absent when a claim is printed for someone else to run. */
  process?: string;
  /** The name shown to people: `REPO_AI_AGENT`, else the engine. */
  agent: string;
}

export interface Usage {
  /** Zero for an engine that reports no price. */
  usd: number;
  outputTokens: number;
  /** Output tokens of runs that reported no price. `budgetTokens` caps these. */
  unpricedTokens: number;
  /** The dollars are what the API would have charged; a subscription paid instead. */
  estimated: boolean;
  /** Some of the dollars were worked out from tokens, at `prices`, because the engine named none. */
  reckoned?: boolean;
}

/** What a head changes, relative to where it left its base. */
export interface Change {
  head: Sha;
  /** The base branch's name. */
  base: string;
  mergeBase: Sha;
  /** A hash of the diff that ignores line numbers, so that it survives a base merge. */
  fingerprint: string;
  /** The head before this one, when nothing but merges of the base lie between the two. */
  baseMergeOf?: Sha;
  /** `both`: one combined reviewer. `split`: a code and a security reviewer. */
  tier: "both" | "split";
  /** Changed files that only a person may merge. */
  protectedFiles: string[];
  /** Tests that the change deletes or skips. */
  weakenedTests: string[];
  /** For each path that has a reviewer of its own, whether the change touches it. */
  touches?: Record<string, boolean>;
}
