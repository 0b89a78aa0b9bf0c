import { lstat, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import type { Result, Task } from "../../core/model/task.ts";
import { isResult, isTask } from "../../core/validators.generated.js";
import { ifPresent, parseState } from "../../git/files.ts";
import { type Ticket, ticketFor } from "./ticket.ts";

/** action.yml downloads by these names. */
export const TASKS_ARTIFACT = "repo-ai-tasks";
export const resultArtifact = ({ id }: Ticket) => `repo-ai-result-${id}`;

export const MEGABYTE = 1024 * 1024;
/** In megabytes. */
export const FILE_LIMITS = { "result.json": 1, "work.bundle": 50, "save.bundle": 50, "gallery.bundle": 50 };
export type ResultFile = keyof typeof FILE_LIMITS;

/** The files that pass between jobs: a folder for each artifact. Nothing read from them is trusted. */
export class Artifacts {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  async writeTask(task: Task): Promise<void> {
    await writeFile(await makeRoom(this.#taskPath(task)), JSON.stringify(task));
  }

  async readTask(ticket: Ticket): Promise<Task> {
    const task = parseState(await ifPresent(readFile(this.#taskPath(ticket), "utf8")));
    if (isTask(task) && ticketFor(task).digest === ticket.digest) return task;
    throw refuse("The task is missing, or is not the one that the plan job wrote.");
  }

  /** Where an agent job puts one of its files. */
  place(ticket: Ticket, file: ResultFile): Promise<string> {
    return makeRoom(this.#resultPath(ticket, file));
  }

  /** The path of one of an agent job's files, if it is there. */
  async find(ticket: Ticket, file: ResultFile): Promise<string | undefined> {
    const path = this.#resultPath(ticket, file);
    const stats = await ifPresent(lstat(path));
    if (stats && !stats.isFile()) throw refuse(`${file} is not a plain file.`);
    if (stats && stats.size > FILE_LIMITS[file] * MEGABYTE)
      throw refuse(`${file} is over ${FILE_LIMITS[file]} MB.`);
    return stats && path;
  }

  async readResult(ticket: Ticket): Promise<Result> {
    const path = await this.find(ticket, "result.json");
    if (!path) throw refuse("The agent job left no result. It crashed, ran out of time or was cancelled.");
    const result = parseState(await readFile(path, "utf8"));
    if (!isResult(result)) throw refuse("result.json is not a result.");
    if (result.task !== ticket.id || result.number !== ticket.number)
      throw refuse("The result is for another claim.");
    return result;
  }

  #taskPath({ id }: { id: string }): string {
    return join(this.#root, TASKS_ARTIFACT, `${id}.json`);
  }

  #resultPath(ticket: Ticket, file: ResultFile): string {
    return join(this.#root, resultArtifact(ticket), file);
  }
}

async function makeRoom(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  return path;
}

function refuse(message: string): LoopError {
  return new LoopError("bad-artifact", message, { hint: "Read the agent job's log." });
}
