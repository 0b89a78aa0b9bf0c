import type { Millis, Sha } from "../../core/model/basics.ts";
import { HOUR, MINUTE } from "../../core/time.ts";
import type { Context } from "../context.ts";

/**
 * Heads in each poll: the most urgent always, and the others in turn. With the four fixed resources that is
 * 20 requests, or 240 a minute at the default pace, of the 900 that GitHub allows.
 */
const URGENT_HEADS = 4;
const ROTATING_HEADS = 4;

/** Any reply but a 304 is charged, so what GitHub refuses is left alone for a while. */
const FORBIDDEN_REST = HOUR;
const MISSING_REST = 10 * MINUTE;

/** Many items, because a change need not come first among those of the same second. */
const RECENT = "sort=updated&direction=desc&per_page=30";

interface Resource {
  /** Below the repository. */
  path: string;
  /** A token that may not read one resource of a kind may not read any. */
  kind: string;
}

/** The most requests that one poll makes. */
export function pollSize(heads: number): number {
  return 4 + 2 * Math.min(heads, URGENT_HEADS + ROTATING_HEADS);
}

/** Notices changes with conditional requests, which cost no quota while the answer is the same. */
export class Poll {
  readonly #context: Context;
  readonly #seen = new Map<string, { etag?: string; restsUntil?: Millis }>();
  readonly #forbiddenUntil = new Map<string, Millis>();
  #turn = 0;
  /** Outlives a poll that fails, whose other requests may have seen a change. */
  #changed = false;

  constructor(context: Context) {
    this.#context = context;
  }

  async hasChanged(heads: Sha[]): Promise<boolean> {
    const distinct = [...new Set(heads)];
    const watched = new Set(this.#resources(distinct).map(({ path }) => path));
    for (const path of this.#seen.keys()) if (!watched.has(path)) this.#seen.delete(path);

    const due = this.#resources(this.#takeTurn(distinct));
    const results = await Promise.allSettled(due.map((resource) => this.#look(resource)));
    const failure = results.find((result) => result.status === "rejected");
    if (failure) throw failure.reason;
    const changed = this.#changed;
    this.#changed = false;
    return changed;
  }

  #takeTurn(heads: Sha[]): Sha[] {
    const others = heads.slice(URGENT_HEADS);
    const start = this.#turn % Math.max(others.length, 1);
    this.#turn = start + ROTATING_HEADS;
    const rotated = [...others.slice(start), ...others.slice(0, start)];
    return [...heads.slice(0, URGENT_HEADS), ...rotated.slice(0, ROTATING_HEADS)];
  }

  #resources(heads: Sha[]): Resource[] {
    const base = this.#context.cache.data.defaultBranch?.split("/").map(encodeURIComponent).join("/");
    return [
      { kind: "issues", path: `issues?state=all&${RECENT}` },
      // This list has each head, which a push changes whatever it does to `updated_at`.
      { kind: "pulls", path: `pulls?state=open&${RECENT}` },
      // Unlike `git/ref`, this is no 404 while there is no ledger.
      { kind: "refs", path: "git/matching-refs/ai-loop/ledger" },
      ...(base ? [{ kind: "refs", path: `git/ref/heads/${base}` }] : []),
      ...heads.flatMap((head) => [
        { kind: "statuses", path: `commits/${head}/status?per_page=100` },
        { kind: "check-runs", path: `commits/${head}/check-runs?per_page=100` },
      ]),
    ];
  }

  async #look({ kind, path }: Resource): Promise<void> {
    const { api, clock, repo } = this.#context;
    const before = this.#seen.get(path);
    if (clock.now() < Math.max(before?.restsUntil ?? 0, this.#forbiddenUntil.get(kind) ?? 0)) return;

    const { status, headers } = await api.rest(`GET /repos/{owner}/{name}/${path}`, repo, {
      etag: before?.etag,
    });
    if (status === 304) return;
    if (status === 403) this.#forbiddenUntil.set(kind, clock.now() + FORBIDDEN_REST);
    const found = status === 200;
    this.#seen.set(
      path,
      found ? { etag: headers.etag?.toString() } : { restsUntil: clock.now() + MISSING_REST },
    );
    if (found || !before || before.etag) this.#changed = true;
  }
}
