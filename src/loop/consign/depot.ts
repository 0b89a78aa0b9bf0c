import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import type { Sha } from "../../core/model/basics.ts";
import type { Result, Task } from "../../core/model/task.ts";
import { isBuilder } from "../../core/roles.ts";
import { importBundle, writeBundle } from "../../git/bundle.ts";
import { adoptSave, dropSave } from "../../git/carried-saves.ts";
import { fetchBase, recallBase } from "../../git/fetch.ts";
import { listSaves } from "../../git/saves.ts";
import { withTemporaryFolder } from "../../git/temporary-folder.ts";
import type { LocalLoop } from "../open-loop.ts";
import { readInstructions } from "../open-worker.ts";
import { Artifacts, FILE_LIMITS, type ResultFile } from "../runners/artifacts.ts";
import { vetSave } from "../runners/keep-work.ts";
import { fetchPublished, receiveResult } from "../runners/receive-result.ts";
import { ticketFor } from "../runners/ticket.ts";
import type { Consignment } from "./protocol.ts";

interface Sender {
  task: Task;
  secrets: string[];
  say(line: string): void;
}

/** One repository's goods on the dashboard: what goes out to workers, and the gate for what comes back. */
export class Depot {
  readonly loop: LocalLoop;
  /** The save that each running task sent last. Its next one replaces it. */
  readonly #checkpoints = new WeakMap<Task, string>();
  #trusted: Promise<Sha> | undefined;

  constructor(loop: LocalLoop) {
    this.loop = loop;
  }

  async consign(task: Task): Promise<Omit<Consignment, "pass">> {
    const { git, config, checkout, settingsDir, guest } = this.loop;
    this.#trusted ??= fetchBase(git, "HEAD").catch((error: unknown) => {
      this.#trusted = undefined;
      throw error;
    });
    const trusted = await this.#trusted;
    const instructions = await readInstructions(settingsDir ?? checkout.root);
    return { task, config, instructions, guest, trusted, save: await this.#findSave(task) };
  }

  async bundleSave(task: Task): Promise<Buffer | undefined> {
    const { git } = this.loop;
    const save = await this.#findSave(task);
    if (!save) return undefined;
    const published = await fetchPublished(git, task, task.base);
    return withTemporaryFolder(git, async (folder) => {
      await writeBundle(git, join(folder, "save.bundle"), save, published);
      return readFile(join(folder, "save.bundle"));
    });
  }

  /** Keeps the upload's save, and returns its result if it has one. Both pass the checks of an Action's report job. */
  receive(sender: Sender, upload: FormData): Promise<Result | undefined> {
    const { git } = this.loop;
    const { task } = sender;
    const ticket = ticketFor(task);
    return withTemporaryFolder(git, async (folder) => {
      const artifacts = new Artifacts(folder);
      for (const name of Object.keys(FILE_LIMITS) as ResultFile[]) {
        const file = upload.get(name);
        if (file instanceof Blob) await writeFile(await artifacts.place(ticket, name), file.stream());
      }
      const builds = isBuilder(task.role);
      if (builds && upload.has("work.bundle")) await fetchPublished(git, task, task.base);
      const save = builds ? await this.#receiveSave(sender, artifacts) : undefined;
      return upload.has("result.json") ? receiveResult(this.loop, ticket, artifacts, save) : undefined;
    });
  }

  /** Returns the save if it could be imported. One that is unfit is not kept, and the result's own gate says why. */
  async #receiveSave(sender: Sender, artifacts: Artifacts): Promise<Sha | undefined> {
    const { git } = this.loop;
    const { task, secrets } = sender;
    let save: Sha | undefined;
    try {
      const bundle = await artifacts.find(ticketFor(task), "save.bundle");
      if (!bundle) return undefined;
      const admit = async (published: Sha[]) => {
        save ??= await importBundle(git, bundle);
        await vetSave(git, save, published, secrets);
        return save;
      };
      // This clone mostly has all that the worker built on. A refusal counts only once that is certain.
      const known = [await recallBase(git, task.base), ...(task.head ? [task.head] : [])];
      const fit = await admit(known).catch(async () => admit(await fetchPublished(git, task, task.base)));
      await this.#keep(task, fit);
    } catch (error) {
      if (!(error instanceof LoopError) || isTemporary(error)) throw error;
      sender.say(messageOf(error));
    }
    return save;
  }

  async #keep(task: Task, save: Sha): Promise<void> {
    const { git } = this.loop;
    const earlier = this.#checkpoints.get(task);
    this.#checkpoints.set(task, await adoptSave(git, task.workspace, save));
    if (earlier) await dropSave(git, earlier);
  }

  /** A save that was made for another head is of no use to this task. */
  async #findSave({ role, workspace, head }: Task): Promise<Sha | undefined> {
    const { git } = this.loop;
    const [save] = isBuilder(role) ? await listSaves(git, workspace) : [];
    return save && save.notes.progress?.head === head ? save.commit : undefined;
  }
}
