import { join } from "node:path";
import { execa } from "execa";
import { homeOf } from "../../agents/policy/paths.ts";
import { LoopError } from "../../core/errors.ts";

export interface ServiceState {
  state: "running" | "stopped" | "failed";
  pid?: number;
  /** Of the run that failed. */
  exitCode?: number;
}

/** The system's way to keep one user's programs running. Stopping and starting succeed when it is already so. */
export interface Manager {
  unitPath(name: string): string;
  renderUnit(name: string, argv: string[]): string;
  /** Makes it take up a unit that was written or deleted. */
  reload(): Promise<void>;
  /** Starts it now, and at each login. */
  start(name: string): Promise<void>;
  /** Resolves once the process is gone. */
  stop(name: string): Promise<void>;
  /** Undoes what `start` left on disk. */
  disable(name: string): Promise<void>;
  read(name: string): Promise<ServiceState>;
  /** A shell command that shows its log. */
  logCommand(name: string): string;
  /** When it runs a user's services. */
  note: string;
}

export function configHome(env: NodeJS.ProcessEnv): string {
  return env.XDG_CONFIG_HOME || join(homeOf(env), ".config");
}

/** Runs a manager's program. Resolves to its output, or to undefined for an exit code among `absent`. */
export async function control(
  [program = "", ...args]: string[],
  { env, hint, absent = [] }: { env: NodeJS.ProcessEnv; hint: string; absent?: number[] },
): Promise<string | undefined> {
  const exit = await execa(program, args, { env, extendEnv: false, stdin: "ignore", reject: false });
  if (!exit.failed) return exit.stdout;
  if (absent.includes(exit.exitCode ?? -1)) return undefined;
  const cause = exit.code === "ENOENT" ? `${program} is not on PATH.` : exit.stderr || exit.shortMessage;
  throw new LoopError("service-manager", `\`${program} ${args.join(" ")}\` failed: ${cause}`, { hint });
}
