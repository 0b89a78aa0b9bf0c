import { join } from "node:path";
import type { ItemNumber, Millis, Sha } from "../core/model/basics.ts";
import type {
  BlockerState,
  Branch,
  Check,
  Entry,
  Issue,
  Pull,
  PullOfBranch,
  RecentCommand,
  Repository,
} from "../core/model/board.ts";
import type { Card, CardFilter, FinishedStory } from "../core/model/card.ts";
import type { ScheduledIssue } from "../core/model/schedule.ts";
import type { Action, WriteOutcome } from "../core/model/write.ts";
import type { Quota } from "../core/sharing/quota.ts";
import { Cache, type CacheData } from "./cache.ts";
import type { Context } from "./context.ts";
import { readCard, readCards, readChildren, readLabelNames } from "./read/cards.ts";
import { Poll } from "./read/poll.ts";
import { readDetails } from "./read/read-details.ts";
import { readFailedLog } from "./read/read-failed-log.ts";
import { readIndex } from "./read/read-index.ts";
import { readWriters } from "./read/read-writers.ts";
import { readScheduled } from "./read/scheduled.ts";
import { StoredFile } from "./stored-file.ts";
import type { Accounts } from "./transport/account.ts";
import { findAddress } from "./transport/address.ts";
import { connect } from "./transport/connect.ts";
import { UNPACED } from "./write/pace.ts";
import { Writer } from "./write/writer.ts";

export interface GitHubOptions {
  repo: { owner: string; name: string };
  /** The host of `origin`, which gives the API's address unless `GITHUB_API_URL` does. */
  host: string | undefined;
  env: Record<string, string | undefined>;
  cacheDir: string;
  /** For a process with many repositories. */
  accounts?: Accounts;
  guest?: Context["guest"];
}

export interface Index {
  /** Whose token this is. */
  login: string;
  repository: Repository;
  issues: Entry[];
  pulls: Entry[];
  branches: Branch[];
  finishedStories?: FinishedStory[];
  recentCommands?: RecentCommand[];
}

export interface DetailsRequest {
  issues: ItemNumber[];
  /** Read from GitHub even if the cache has them. */
  freshIssues: ItemNumber[];
  pulls: ItemNumber[];
  /** `#12` or `owner/name#12`. */
  blockers: string[];
  branches: string[];
}

/** What is absent could not be read whole. */
export interface Details {
  issues: Issue[];
  pulls: Pull[];
  gone: ItemNumber[];
  blockers: Record<string, BlockerState>;
  /** The pull requests of each branch, even of a deleted one. */
  branches: Record<string, PullOfBranch[]>;
}

/** Git deletes branches, because only git can pin the deletion to a head. */
export type ApiAction = Exclude<Action, { kind: "delete-branch" }>;

/** One repository on GitHub. During a rate limit nothing is sent, and reads throw a temporary error. */
export interface GitHub {
  /** The current token. An App's is renewed when it is about to expire. */
  token(): Promise<string>;
  /** Every token used so far, and the App's key. */
  secrets(): Promise<string[]>;
  /** GitHub's time. */
  now(): Millis;
  /** For a command that needs `now` before it has read anything. It costs no quota, and never fails. */
  setClock(): Promise<void>;
  pausedUntil(): Millis | undefined;
  /** The same for repositories that share their limits. */
  account: string;
  /** Whether writes are kept under github.com's secondary limits. An Enterprise Server may have none. */
  isPaced: boolean;
  quotas(): Quota[];
  /** Everything on the board, or an error: never a part of it. */
  readIndex(options: { releaseGate: boolean; ciWorkflow?: string }): Promise<Index>;
  /** Takes from the cache what the latest index proves unchanged. */
  readDetails(request: DetailsRequest): Promise<Details>;
  /** Issues on the board or off it, by number. These four are never cached. */
  readCards(filter: CardFilter): Promise<Card[]>;
  readCard(number: ItemNumber): Promise<Card | undefined>;
  readChildren(story: Card): Promise<Card[]>;
  /** Every label of the repository, in lower case. */
  readLabelNames(): Promise<string[]>;
  /** The issues of each schedule, in the order of `names`. */
  readScheduled(names: string[]): Promise<ScheduledIssue[][]>;
  /** Whether each login has write access. One that could not be read is absent. */
  readWriters(logins: string[], options: { fresh: boolean }): Promise<Record<string, boolean>>;
  /** The idle poll, which costs no quota while nothing changes. `heads` are most urgent first. */
  hasChanged(heads: Sha[]): Promise<boolean>;
  /** One outcome for each write, in order. No request starts after `until`. */
  execute(writes: ApiAction[], options: { until: Millis }): Promise<WriteOutcome[]>;
  /** The end of an Actions job's log. */
  readFailedLog(check: Check): Promise<string | undefined>;
  /** Keeps what was read for the next process. Call it once after each observation. */
  saveCache(): Promise<void>;
}

/** Sends no request. */
export async function openGitHub({
  repo: { owner, name },
  host,
  env,
  cacheDir,
  accounts,
  guest,
}: GitHubOptions): Promise<GitHub> {
  const repo = { owner, name };
  const address = findAddress(host, env);
  const cacheFile = new StoredFile<CacheData>(
    join(cacheDir, "github-board"),
    `${address.apiUrl} ${owner}/${name}`,
  );
  const [{ id, api, clock, pause, pace, meter, credential, secrets }, stored] = await Promise.all([
    connect(address, repo, env, cacheDir, accounts),
    cacheFile.read(),
  ]);
  const cache = new Cache(cacheFile, stored);
  const context: Context = { repo, guest, api, clock, cache, missingFields: new Set() };
  const poll = new Poll(context);
  const isPaced = env.REPO_AI_WRITE_LIMITS !== "off";
  const writer = new Writer(context, isPaced ? pace : UNPACED, pause);

  return {
    token: () => credential.token(),
    secrets: async () => [...secrets],
    now: () => clock.now(),
    // Any reply has the time, even a refusal.
    setClock: async () => void (await api.rest("GET /rate_limit", {}).catch(() => {})),
    pausedUntil: () => pause.until(),
    account: id,
    isPaced,
    quotas: () => meter.quotas(),
    readIndex: (options) => readIndex(context, { ...options, fallbackLogin: env.REPO_AI_GH_LOGIN }),
    readDetails: (request) => readDetails(context, request),
    readCards: (filter) => readCards(context, filter),
    readCard: (number) => readCard(context, number),
    readChildren: (story) => readChildren(context, story),
    readLabelNames: () => readLabelNames(context),
    readScheduled: (names) => readScheduled(context, names),
    readWriters: (logins, { fresh }) => readWriters(context, logins, fresh),
    hasChanged: (heads) => poll.hasChanged(heads),
    execute: (writes, { until }) => writer.execute(writes, until),
    readFailedLog: (check) => readFailedLog(context, check),
    saveCache: () => cache.save(clock.now()),
  };
}
