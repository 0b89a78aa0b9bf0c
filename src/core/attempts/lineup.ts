import type { Contest, Lineup } from "../model/contest.ts";
import type { Job } from "../model/ledger.ts";
import { NO_USAGE } from "../usage.ts";

export const MOST_ATTEMPTS = 10;

const LABEL = /^ai-attempts:\s*(.*)$/i;

/** How many attempts an issue's labels ask for. Nothing, when they are unclear. */
export function attemptsLabelled(labels: string[]): number | undefined {
  const [given = "1", ...more] = labels.flatMap((label) => LABEL.exec(label)?.[1] ?? []);
  const count = /^\d+$/.test(given) ? Number(given) : 0;
  return more.length === 0 && count >= 1 && count <= MOST_ATTEMPTS ? count : undefined;
}

export function alike(count: number): Lineup {
  return { engines: Array.from({ length: count }, () => ({})) };
}

export function newContest({ compared }: Job, { engines, seed }: Lineup, unattended: boolean): Contest {
  const first = (compared?.attempts.at(-1)?.id ?? 0) + 1;
  const entrants = engines.map((override, index) => ({
    id: first + index,
    ...((override.engine ?? override.model) && { override }),
    verdicts: [],
    suggestions: [],
    attempts: 0,
    spend: NO_USAGE,
  }));
  return { entrants, unattended, seed };
}

/** For a job that is being picked up: what `fork` asked for, or else the label. */
export function withLineup(job: Job, labels: string[], asked: Lineup | undefined): Job {
  const count = attemptsLabelled(labels) ?? 1;
  if (job.pull !== undefined || job.proposal || (!asked && count === 1)) return job;
  return { ...job, contest: newContest(job, asked ?? alike(count), !asked) };
}
