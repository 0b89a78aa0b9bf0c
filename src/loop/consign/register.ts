import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Millis } from "../../core/model/basics.ts";
import type { Result, Task } from "../../core/model/task.ts";
import { isTask } from "../../core/validators.generated.js";
import { listFolder, parseState, readText, writeAtomically } from "../../git/files.ts";
import { hashText } from "../../git/hash-text.ts";
import { isRunning } from "../owner.ts";

export interface Holder {
  id: string;
  instance: string;
  /** The hash of its pass. */
  key: string;
  since: Millis;
}

export const keyOf = (pass: string): string => hashText(pass);

/** How far one task has come. */
export interface Entry {
  task: Task;
  /** The git folder of the loop that claimed it, and that loop's process. */
  clone: string;
  process?: string;
  /** How many workers have had it. */
  takers: number;
  holder?: Holder;
  result?: Result;
}

/** A dashboard's tasks on its disk, from the claim until the ledger has the result, so that the next one can go on. */
export class Register {
  readonly #folder: string;
  readonly #entries = new Map<string, Entry>();
  #writing: Promise<unknown> = Promise.resolve();

  /** Begins with what dead dashboards have left. */
  static async open(folder: string): Promise<Register> {
    const register = new Register(folder);
    for (const name of (await listFolder(folder)).filter((name) => name.endsWith(".json"))) {
      const entry = parseState<Entry>(await readText(join(folder, name)));
      if (!isTask(entry?.task) || !existsSync(entry.clone)) await rm(join(folder, name), { force: true });
      else if (!isRunning(entry.process ?? "")) register.#entries.set(entry.task.id, entry);
    }
    return register;
  }

  private constructor(folder: string) {
    this.#folder = folder;
  }

  get entries(): Entry[] {
    return [...this.#entries.values()];
  }

  find(id: string): Entry | undefined {
    return this.#entries.get(id);
  }

  write(entry: Entry): Promise<void> {
    this.#entries.set(entry.task.id, entry);
    return this.#inTurn(entry.task.id, (path) => writeAtomically(path, JSON.stringify(entry)));
  }

  forget(id: string): Promise<void> {
    this.#entries.delete(id);
    return this.#inTurn(id, (path) => rm(path, { force: true }));
  }

  #inTurn(id: string, change: (path: string) => Promise<void>): Promise<void> {
    const done = this.#writing.then(() => change(join(this.#folder, `${id}.json`)));
    this.#writing = done.catch(() => {});
    return done;
  }
}
