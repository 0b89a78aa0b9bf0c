import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { modelSecrets } from "../../agents/model-access.ts";
import { isTemporary, LoopError, messageOf } from "../../core/errors.ts";
import type { Millis, Sha } from "../../core/model/basics.ts";
import type { Check } from "../../core/model/board.ts";
import type { Outcome, Result } from "../../core/model/task.ts";
import { isBuilder } from "../../core/roles.ts";
import { roleOverride } from "../../core/steering/engines.ts";
import { NO_USAGE } from "../../core/usage.ts";
import { importBundle } from "../../git/bundle.ts";
import { listFolder } from "../../git/files.ts";
import { type Git, openGit } from "../../git/git.ts";
import { hasCommit } from "../../git/objects.ts";
import { saveWork } from "../../git/saves.ts";
import { withTemporaryFolder } from "../../git/temporary-folder.ts";
import { removeWorkspace } from "../../git/workspaces.ts";
import { discardWorktree, findWorktree, readNotes } from "../../git/worktree.ts";
import { type LocalWorker, openWorker } from "../open-worker.ts";
import { packWork } from "../runners/pack-work.ts";
import { fetchPublished } from "../runners/receive-result.ts";
import { restoreCarried } from "../runners/resume-work.ts";
import { boundResult } from "../task/bound-result.ts";
import { Client, isGone } from "./client.ts";
import { type Consignment, pulseOf } from "./protocol.ts";
import { repeat } from "./repeat.ts";
import { Uplink } from "./uplink.ts";
import type { Yard } from "./yard.ts";

/** What all of a worker's tasks share. */
export interface Station {
  url: string;
  yard: Yard;
  /** Holds nothing that opens the dashboard, Redis or GitHub. */
  env: NodeJS.ProcessEnv;
  hiddenPaths: string[];
  secrets: string[];
  sandbox: boolean;
  stall: Millis;
  signal: AbortSignal;
  /** The settings with which a task is known to be able to run here. */
  verified: Set<string>;
  warn(message: string): void;
}

/** One task on a worker, from its consignment to its delivery. */
export class Shift {
  readonly #station: Station;
  readonly #given: Consignment;
  readonly #client: Client;
  readonly #git: Git;
  readonly #uplink: Uplink;
  readonly #secrets: string[];
  #sentTree: Sha | undefined;

  constructor(station: Station, given: Consignment) {
    const { env, yard, url, stall } = station;
    this.#station = station;
    this.#given = given;
    this.#client = new Client(`${url}/fleet/task`, given.pass);
    const checkout = yard.checkoutOf(given.task.repository, `${this.#client.url}/git`);
    this.#git = openGit({ checkout, env, token: async () => given.pass });
    this.#uplink = new Uplink(this.#client, checkout, given.task, stall);
    this.#secrets = [...station.secrets, given.pass, ...modelSecrets(given.config, env)];
  }

  /** `onIdle` is called, perhaps twice, once the work only has to be committed, saved and delivered. */
  async run(onIdle: () => void): Promise<Outcome> {
    const { yard, stall } = this.#station;
    const { repository, role, workspace, id } = this.#given.task;
    const stopSending = repeat(pulseOf(stall), () => this.#uplink.send());
    // A task that was called off may still be saving its work in the same workspace.
    const place = `${repository} ${isBuilder(role) ? workspace : id}`;
    return yard
      .inTurn(place, async () => {
        const result = await this.#perform(onIdle).catch((error: unknown) => this.#postponed(error));
        onIdle();
        const outcome = await this.#deliver(result);
        await this.#clear(outcome).catch(() => {});
        return outcome;
      })
      .finally(stopSending);
  }

  async #perform(onIdle: () => void): Promise<Result> {
    const { yard, verified, stall, signal } = this.#station;
    const { task, config, trusted } = this.#given;
    await yard.update(this.#git, trusted);
    const worker = await this.#openWorker(onIdle);
    const override = task.override ?? roleOverride(config, task.role);
    const settings = JSON.stringify([task.repository, config, override]);
    if (!verified.has(settings)) await worker.verify({ override });
    verified.add(settings);
    await this.#resume(worker);
    const stopSaving = repeat(stall, () => this.#checkpoint().catch(() => {}));
    return worker
      .run(task, {
        signal: AbortSignal.any([signal, this.#uplink.signal]),
        onActivity: (line) => this.#uplink.note(line),
      })
      .finally(stopSaving);
  }

  #openWorker(onWindDown: () => void): Promise<LocalWorker> {
    const { env, sandbox, hiddenPaths } = this.#station;
    const { task, config: given, instructions, guest } = this.#given;
    const denyRead = [...(given.sandbox.denyRead ?? []), ...hiddenPaths];
    const config = { ...given, sandbox: { ...given.sandbox, denyRead } };
    const github = {
      secrets: async () => this.#secrets,
      readFailedLog: async (check: Check) =>
        (await this.#client.json<{ log?: string }>(`failed-logs/${task.failedChecks.indexOf(check)}`)).log,
    };
    const git = this.#git;
    return openWorker(
      { checkout: git.checkout, config, env, git, github, guest },
      { sandbox, instructions, onWindDown },
    );
  }

  /** A workspace that is still here was never delivered, so it is newer than any save that this worker knows. */
  async #resume(worker: LocalWorker): Promise<void> {
    const { task, save } = this.#given;
    const git = this.#git;
    if (!save || ((await findWorktree(git, task.workspace)) && (await hasCommit(git, save)))) return;
    await fetchPublished(git, task, task.base);
    const bundle = await this.#client.send("save");
    const commit = await withTemporaryFolder(git, async (folder) => {
      await writeFile(join(folder, "save.bundle"), bundle);
      return importBundle(git, join(folder, "save.bundle"));
    });
    await restoreCarried(git, worker, task.workspace, commit);
    this.#uplink.note("going on from the saved work");
  }

  /** So that a worker that dies takes little with it. Until the agent has its prompt, the files are the loop's. */
  async #checkpoint(): Promise<void> {
    const { role, workspace } = this.#given.task;
    const worktree = isBuilder(role) && (await findWorktree(this.#git, workspace));
    if (!worktree || !(await readNotes(worktree))?.progress?.promptHash) return;
    const save = await saveWork(this.#git, worktree);
    if (!save || save.tree === this.#sentTree) return;
    await this.#upload();
    this.#sentTree = save.tree;
  }

  /** The dashboard has the work now, and the next task may go to any worker. A commit needs no further snapshot. */
  async #clear({ kind }: Outcome): Promise<void> {
    const { role, workspace } = this.#given.task;
    const worktree = isBuilder(role) && (await findWorktree(this.#git, workspace));
    if (worktree)
      await (kind === "built" ? discardWorktree(this.#git, worktree) : removeWorkspace(this.#git, workspace));
    await this.#station.yard.sweep(this.#git);
  }

  /** Work that the dashboard will not take still has its spend counted, and stays here. */
  async #deliver(result: Result): Promise<Outcome> {
    try {
      return await this.#upload(result);
    } catch (error) {
      if (isTemporary(error) || isGone(error)) throw error;
      const detail = `The work could not be delivered. ${messageOf(error)}`;
      await this.#send(new FormData(), { ...result, outcome: { kind: "failed", detail } });
      throw error;
    }
  }

  /** Sends the newest save, and the result with its commit if there is one. All are scanned before they leave. */
  #upload(result?: Result): Promise<Outcome> {
    const { task } = this.#given;
    const secrets = this.#secrets;
    const given = result?.outcome ?? { kind: "released" };
    return withTemporaryFolder(this.#git, async (folder) => {
      const pack = () =>
        packWork(this.#git, { task, outcome: given, secrets, inSave: true }, async (file) =>
          join(folder, file),
        );
      const outcome = isBuilder(task.role) ? await this.#persist(pack) : given;
      const form = new FormData();
      for (const file of await listFolder(folder))
        form.set(file, new Blob([await readFile(join(folder, file))]));
      await this.#send(form, result && { ...result, outcome });
      return outcome;
    });
  }

  async #send(form: FormData, result: Result | undefined): Promise<void> {
    if (result) form.set("result.json", new Blob([JSON.stringify(await boundResult(result, this.#secrets))]));
    await this.#persist(async () => {
      // The result closes the log.
      await this.#uplink.send();
      await this.#client.send("work", form);
    });
  }

  /** A result has been paid for, so an outage is waited out for as long as the task may still be this worker's. */
  async #persist<T>(attempt: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!isTemporary(error) || this.#uplink.isDisowned || this.#station.signal.aborted) throw error;
        await sleep(pulseOf(this.#station.stall));
      }
    }
  }

  /** Trouble with a worker is not the issue's fault. */
  #postponed(error: unknown): Result {
    const { id, issue } = this.#given.task;
    const hint = error instanceof LoopError ? `\n${error.details.hint}` : "";
    const detail = `${messageOf(error)}${hint}`;
    this.#station.warn(detail);
    return {
      version: 1,
      task: id,
      number: issue.number,
      usage: NO_USAGE,
      outcome: { kind: "postponed", detail },
    };
  }
}
