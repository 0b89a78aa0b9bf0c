import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import { listFolder, writeAtomically } from "../../git/files.ts";
import { launchd } from "./launchd.ts";
import { type Launch, renderLauncher } from "./launcher.ts";
import { configHome, type Manager, type ServiceState } from "./manager.ts";
import { systemd } from "./systemd.ts";

export interface Service extends ServiceState {
  name: string;
  unit: string;
  /** The script that the unit runs, with the command's folder, flags and variables. */
  launcher: string;
  logCommand: string;
}

/** Each checkout can have a loop of its own. */
export function loopServiceName(root: string): string {
  const folder = basename(root).replace(/\W+/g, "-").slice(0, 40);
  return `repo-ai-run-${folder}-${createHash("sha256").update(root).digest("hex").slice(0, 6)}`;
}

/** This user's services. One is installed for as long as its launcher exists. */
export class Services {
  readonly manager: Manager;
  readonly #folder: string;

  constructor(env: NodeJS.ProcessEnv, platform = process.platform) {
    if (platform !== "linux" && platform !== "darwin")
      throw new LoopError("no-service-manager", "A service needs systemd (Linux) or launchd (macOS).", {
        hint: "On Windows, use WSL.",
        usage: true,
      });
    this.manager = platform === "linux" ? systemd(env) : launchd(env);
    this.#folder = join(configHome(env), "repo-ai", "services");
  }

  async names(): Promise<string[]> {
    const files = await listFolder(this.#folder);
    return files.flatMap((file) => /^(repo-ai-[\w-]+)\.sh$/.exec(file)?.[1] ?? []).sort();
  }

  async read(name: string): Promise<Service> {
    return {
      name,
      ...(await this.manager.read(name)),
      unit: this.manager.unitPath(name),
      launcher: this.#launcherOf(name),
      logCommand: this.manager.logCommand(name),
    };
  }

  /** Replaces one of the same name. Stopping comes first, so that without a manager no secret is written. */
  async install(name: string, launch: Launch): Promise<void> {
    const { manager } = this;
    const launcher = this.#launcherOf(name);
    await manager.stop(name);
    await writeAtomically(launcher, renderLauncher(launch));
    await writeAtomically(manager.unitPath(name), manager.renderUnit(name, ["/bin/sh", launcher]));
    await manager.reload();
    await manager.start(name);
  }

  async uninstall(name: string): Promise<void> {
    const { manager } = this;
    await manager.stop(name);
    if (existsSync(manager.unitPath(name))) await manager.disable(name);
    await rm(manager.unitPath(name), { force: true });
    await manager.reload();
    await rm(this.#launcherOf(name), { force: true });
  }

  #launcherOf(name: string): string {
    return join(this.#folder, `${name}.sh`);
  }
}
