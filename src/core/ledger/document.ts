import { LoopError, messageOf } from "../errors.ts";
import type { Millis } from "../model/basics.ts";
import type { Job, Ledger } from "../model/ledger.ts";
import { renderSchemaError } from "../schema-error.ts";
import { SUGGESTION_LIFE } from "../show/suggestions.ts";
import { ageSteering } from "../steering/age.ts";
import { DAY } from "../time.ts";
import { isLedger } from "../validators.generated.js";
import { chronicle } from "./chronicle.ts";
import { formatOf, NEWEST_FORMAT } from "./format.ts";

export const EMPTY_LEDGER: Ledger = {
  version: 1,
  swaps: [],
  logins: [],
  jobs: {},
  receipts: {},
  today: { day: 0, usd: 0 },
  pauses: {},
};

const FINISHED_JOB_LIFE = 7 * DAY;
/** Its job holds the approval on which its sub-issues are picked up. */
const APPROVED_STORY_LIFE = 90 * DAY;
const REMEMBERED_SWAPS = 64;

export function parseLedger(text: string): Ledger {
  const damaged = (why: string) =>
    new LoopError("ledger-damaged", `The ledger cannot be read: ${why}.`, {
      hint: "Delete it with `git push origin :refs/ai-loop/ledger`. The loop recovers from branches and labels.",
    });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > NEWEST_FORMAT) {
    throw new LoopError(
      "ledger-newer",
      `The ledger has format ${version}, which is newer than this repo-ai knows.`,
      {
        hint: "Upgrade repo-ai on this machine.",
      },
    );
  }
  if (!isLedger(value)) throw damaged(renderSchemaError(isLedger));
  return value;
}

export function withJob(ledger: Ledger, job: Job): Ledger {
  return { ...ledger, jobs: { ...ledger.jobs, [job.number]: job } };
}

/** The ledger as it is pushed: marked with the swap's id, and without what has aged out. */
export function seal(draft: Ledger, swap: string, now: Millis): Ledger {
  const ledger = ageSteering(chronicle(draft, now), now);
  const jobs = keep(
    ledger.jobs,
    (_, { end, route }) =>
      !end?.tidied || now < end.at + (route?.story ? APPROVED_STORY_LIFE : FINISHED_JOB_LIFE),
  );
  const receipts = keep(ledger.receipts, (key, { at }) => {
    const item = Number.parseInt(key, 10);
    const job = jobs[item];
    return job ? !job.end?.tidied : now < at + (item === 0 ? SUGGESTION_LIFE : DAY);
  });
  const pauses = keep(ledger.pauses, (_, { until }) => now < until);
  const sealed = {
    ...ledger,
    swaps: [...ledger.swaps, swap].slice(-REMEMBERED_SWAPS),
    jobs,
    receipts,
    pauses,
  };
  return { ...sealed, version: formatOf(sealed) };
}

function keep<Value>(
  record: Record<string, Value>,
  wanted: (key: string, value: Value) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => wanted(key, value)));
}
