import { isTemporary } from "../core/errors.ts";
import type { Millis } from "../core/model/basics.ts";
import type { Ledger } from "../core/model/ledger.ts";
import type { Gaps } from "../core/model/plan.ts";
import type { Timetable } from "../core/model/schedule.ts";
import type { Snapshot } from "../core/model/snapshot.ts";
import { reviewedPaths } from "../core/routes/reviewers.ts";
import { checkIdentity } from "./identity.ts";
import type { Loop } from "./loop.ts";

export interface ObserveOptions {
  /** Takes the wrong identity as a warning, where otherwise it halts. */
  warn?: (message: string) => void;
}

/** Reads the board, then whatever `ask` finds missing, until there is nothing more that can be read. */
export async function observe<Answer extends { gaps: Gaps }>(
  loop: Loop,
  ask: (snapshot: Snapshot) => Answer,
  options: ObserveOptions = {},
): Promise<{ snapshot: Snapshot; answer: Answer }> {
  const guess = loop.ledger.guess();
  const fetching = loop.ledger.read();
  // If both fail, the API's error says more than git's.
  fetching.catch(() => {});

  const reading = new Reading(loop, await readOutline(loop, await guess));
  checkIdentity(loop.config, reading.snapshot.login, options.warn);
  // The ledger takes more round trips than the index. The last one is nearly always a good guide to what is needed.
  const [ledger] = await Promise.all([
    fetching,
    reading.fill({ ...ask(reading.snapshot).gaps, changes: [], conflicts: [] }),
  ]);
  reading.snapshot = { ...reading.snapshot, ledger, orphanedClaims: orphansIn(loop, ledger) };

  let answer = ask(reading.snapshot);
  while (await reading.fill(answer.gaps)) answer = ask(reading.snapshot);
  await loop.github.saveCache();
  return { snapshot: reading.snapshot, answer };
}

async function readOutline(loop: Loop, ledger: Ledger): Promise<Snapshot> {
  const { config, github, repo, subscription } = loop;
  const [{ login, repository, ...index }, workspaces] = await Promise.all([
    github.readIndex({
      releaseGate: config.autoMerge && config.releaseGate !== "none",
      ciWorkflow: config.ciWorkflow,
    }),
    repo.listWorkspaces(),
  ]);
  const now = github.now();
  return {
    version: 1,
    now,
    config,
    login,
    subscription,
    repository,
    ledger,
    index,
    catalogue: loop.catalogue,
    timetables: await readTimetables(loop, now),
    issues: [],
    pulls: [],
    gone: [],
    changes: {},
    blockers: {},
    writers: {},
    workspaces: workspaces.map(({ name, createdAt, permanent, expiresAt }) => ({
      name,
      createdAt,
      permanent,
      expiresAt,
    })),
    orphanedClaims: [],
    takers: loop.takers?.(),
  };
}

/** Read after `now`, by which another loop's lease is judged over: an earlier read could miss what it filed. */
async function readTimetables({ github, timetables }: Loop, now: Millis): Promise<Timetable[] | undefined> {
  const standing = timetables?.(now);
  if (!standing) return undefined;
  const issues: Record<number, Timetable["issues"]> = await github
    .readScheduled(standing.map(({ schedule }) => schedule.name))
    .catch(unknownIfTemporary);
  return standing.map((timetable, at) => ({ ...timetable, issues: issues[at] }));
}

function orphansIn({ owner, isRunning }: Loop, { jobs }: Ledger): string[] {
  return Object.values(jobs)
    .flatMap(({ claims }) => claims)
    .filter(
      ({ owner: { machine, process } }) =>
        machine === owner.machine && process !== undefined && !isRunning(process),
    )
    .map(({ id }) => id);
}

/** A snapshot that is being filled in. Each thing is asked for once; what fails stays unknown. */
class Reading {
  snapshot: Snapshot;
  readonly #loop: Loop;
  readonly #asked = new Set<string>();

  constructor(loop: Loop, snapshot: Snapshot) {
    this.#loop = loop;
    this.snapshot = snapshot;
  }

  /** Whether there was anything new to read. */
  async fill(gaps: Gaps): Promise<boolean> {
    const { github, repo, catalogue } = this.#loop;
    const before = this.#asked.size;
    const wanted = {
      freshIssues: this.#unasked("issue", gaps.candidates),
      issues: this.#unasked("issue", gaps.issues),
      pulls: this.#unasked("pull", gaps.pulls),
      blockers: this.#unasked("blocker", gaps.blockers),
      branches: this.#unasked("branch", gaps.workspaces),
    };
    const logins = this.#unasked("writer", gaps.writers);
    const heads = this.#unasked("change", gaps.changes);
    const merges = this.#unasked("merge", gaps.conflicts ?? []);
    if (this.#asked.size === before) return false;

    const [details, writers, changes] = await Promise.all([
      github.readDetails(wanted),
      github.readWriters(logins, { fresh: false }),
      heads.length > 0 ? repo.inspectPulls(heads, reviewedPaths(catalogue)).catch(unknownIfTemporary) : {},
    ]);
    for (const merge of merges) await this.#preview(merge).catch(unknownIfTemporary);
    const { snapshot } = this;
    this.snapshot = {
      ...snapshot,
      issues: [...snapshot.issues, ...details.issues],
      pulls: [...snapshot.pulls, ...details.pulls],
      gone: [...snapshot.gone, ...details.gone],
      blockers: { ...snapshot.blockers, ...details.blockers },
      writers: { ...snapshot.writers, ...writers },
      changes: { ...snapshot.changes, ...changes },
      workspaces: snapshot.workspaces.map((workspace) => ({
        ...workspace,
        pulls: workspace.pulls ?? details.branches[workspace.name],
      })),
    };
    return true;
  }

  async #preview({ number, head, base }: Required<Gaps>["conflicts"][number]): Promise<void> {
    const paths = await this.#loop.repo.previewConflicts(head, base);
    this.snapshot = { ...this.snapshot, conflicts: { ...this.snapshot.conflicts, [number]: paths } };
  }

  #unasked<Key>(kind: string, keys: Key[]): Key[] {
    return keys.filter((key) => {
      const name = `${kind} ${JSON.stringify(key)}`;
      return !this.#asked.has(name) && this.#asked.add(name);
    });
  }
}

function unknownIfTemporary(error: unknown): Record<string, never> {
  if (isTemporary(error)) return {};
  throw error;
}
