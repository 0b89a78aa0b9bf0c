import { setTimeout as sleep } from "node:timers/promises";
import { namesOf } from "../../core/routes/catalogue.ts";
import { SECOND } from "../../core/time.ts";
import { openProject, type Project } from "../../loop/project.ts";
import { ownRoles } from "../../loop/routes/files.ts";
import { type LogEntry, readLogs } from "../../loop/task/read-logs.ts";
import type { Handler } from "../command.ts";
import { usageError } from "../input.ts";
import { interruptSignal } from "../interrupt.ts";
import { parseWhole } from "../parse-amount.ts";
import { printOutput, warn } from "../print.ts";
import { parseReference, resolveIssue } from "../resolve-issue.ts";
import { renderEntry } from "../view/logs.ts";

const POLL = SECOND / 2;
const JSON_PAGE = 200;

/** The last entry read of each task. Two reviewers write at once, so one position would not do. */
type Cursor = Map<string, number>;

export const logsCommand: Handler = async ({ argument, options, json }) => {
  const cursor = parseCursor(options.cursor);
  const limit = parseWhole("--limit", options.limit, 1) ?? (json ? JSON_PAGE : Infinity);
  const project = await openProject();
  const roles = [...namesOf(undefined, "roles"), ...ownRoles(project.checkout.root)];
  if (typeof options.role === "string" && !roles.includes(options.role))
    throw usageError(`There is no role "${options.role}".`, `Use one of: ${roles.join(", ")}.`);
  const number = await findIssue(project, argument);
  const take = async (most: number) => {
    const unread = (await readLogs(project.checkout, number)).filter(
      ({ task, role, index }) => index > (cursor.get(task) ?? -1) && role === (options.role ?? role),
    );
    const entries = unread.slice(0, most);
    for (const { task, index } of entries) cursor.set(task, index);
    return { entries, more: unread.length > most };
  };

  if (options.follow) {
    const signal = interruptSignal();
    for (; !signal.aborted; await sleep(POLL))
      for (const entry of (await take(Infinity)).entries)
        printOutput({ json: entry, text: renderEntry(entry) }, json);
    return { text: "" };
  }
  const { entries, more } = await take(limit);
  const next = renderCursor(cursor);
  return { json: { number, entries, cursor: next, more }, text: renderPage(number, entries, more && next) };
};

/** An issue with logs here needs no token and no network. */
async function findIssue(project: Project, argument: string | undefined): Promise<number> {
  const number = parseReference(project, argument);
  if ((await readLogs(project.checkout, number)).length > 0) return number;
  const { openLoop } = await import("../../loop/open-loop.ts");
  return resolveIssue(await openLoop({ warn }), argument);
}

function renderPage(number: number, entries: LogEntry[], next: string | false): string {
  if (entries.length === 0)
    return `Nothing to show for #${number}. A task's log is on the machine that ran it.`;
  return [...entries.map(renderEntry), ...(next ? [`… there is more: --cursor ${next}`] : [])].join("\n");
}

function renderCursor(cursor: Cursor): string {
  return [...cursor].map(([task, index]) => `${task}:${index}`).join(",");
}

function parseCursor(given: string | boolean = ""): Cursor {
  const positions = String(given).split(",").filter(Boolean);
  return new Map(
    positions.map((position) => {
      const [, task, index] = /^([\w-]+):(\d+)$/.exec(position) ?? [];
      if (task) return [task, Number(index)];
      throw usageError(`"${given}" is not a cursor.`, "Give the `cursor` that `logs --json` printed.");
    }),
  );
}
