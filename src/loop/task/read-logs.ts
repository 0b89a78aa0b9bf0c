import { join } from "node:path";
import type { ItemNumber } from "../../core/model/basics.ts";
import type { Checkout } from "../../git/checkout.ts";
import { listFolder, readText } from "../../git/files.ts";
import { stateDirOf } from "../../git/git.ts";
import { logFolder } from "./task-log.ts";

export interface LogEntry {
  task: string;
  role: string;
  /** Its place in its task's log. */
  index: number;
  at: number;
  text: string;
}

const FILE_NAME = /^(\d+)-([a-z][a-z0-9-]*)-(\w+)\.log$/;
const ENTRY_START = /^(\d{4}-\d\d-\d\dT[\d:.]{12}Z) \[(\d+)\] /;

/** What this machine logged of an issue's tasks, oldest first. */
export async function readLogs(checkout: Checkout, number: ItemNumber): Promise<LogEntry[]> {
  const folder = logFolder(stateDirOf(checkout));
  const logs = (await listFolder(folder)).map(async (name) => {
    const [, issue, role = "", task = ""] = FILE_NAME.exec(name) ?? [];
    return Number(issue) === number ? parseLog((await readText(join(folder, name))) ?? "", task, role) : [];
  });
  return (await Promise.all(logs)).flat().sort((a, b) => a.at - b.at);
}

function parseLog(text: string, task: string, role: string): LogEntry[] {
  const entries: LogEntry[] = [];
  for (const line of text.split("\n")) {
    const [start, time = "", index] = ENTRY_START.exec(line) ?? [];
    const last = entries.at(-1);
    if (start && Number(index) > (last?.index ?? 0)) {
      // A clock that was set back must not reorder one task's entries.
      const at = Math.max(Date.parse(time) || 0, last?.at ?? 0);
      entries.push({ task, role, index: Number(index), at, text: line.slice(start.length) });
    } else if (last) last.text += `\n${line}`;
    // The start of the log was cut off, in the middle of an entry.
    else if (line !== "") entries.push({ task, role, index: 0, at: 0, text: line });
  }
  const [first, second] = entries;
  if (first?.index === 0) first.at = second?.at ?? 0;
  return entries;
}
