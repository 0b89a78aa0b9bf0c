import type { Setting } from "../core/git-settings.ts";
import type { Config, EnvTarget } from "../core/model/config.ts";
import { MINUTE } from "../core/time.ts";
import type { Site } from "./engine.ts";
import { verifyPassedVariables } from "./policy/environment.ts";
import { runProgram } from "./run-program.ts";
import { sandboxFailure, verifySandboxPrograms } from "./sandbox-trouble.ts";
import { inTrialSite } from "./trial-site.ts";

export interface SandboxOptions {
  /** False only for `--no-sandbox`: processes are still supervised, but not confined. */
  enabled: boolean;
  config: Config;
  /** The loop's own environment. */
  env: NodeJS.ProcessEnv;
  /** Secrets at places that only the loop knows, such as the App's key file. */
  hiddenFiles: string[];
  /** The machine's owner has not trusted this repository, so nothing in its checkout widens the sandbox. */
  guest?: boolean;
}

export interface ShellRequest {
  purpose: "install" | "check";
  command: string;
  site: Site;
  signal: AbortSignal;
  /**
   * For an install: the worktree holds the base branch and nothing else, so none of its scripts is an
   * agent's. Only then does the install get the user's registry credentials and a route to GitHub.
   */
  trusted?: boolean;
  gitSettings?: Setting[];
}

export interface ShellResult {
  /** Not zero after an abort; `signal.aborted` tells the two apart. */
  exitCode: number;
  /** Stdout and stderr, interleaved. Of a long output, the end. */
  output: string;
  /** What the sandbox refused, each with the setting that would allow it. */
  denials: string[];
}

/** A program to run in a site's worktree, with what it needs beyond the policy for `target`. */
export interface ProgramRequest {
  target: EnvTarget;
  argv: string[];
  site: Site;
  signal: AbortSignal;
  trusted?: boolean;
  /** It may not write to the worktree, and gets a home that no builder can reach. */
  readOnly?: boolean;
  input?: string;
  /** It reads and writes this process's terminal, in place of `input` and the result's `output`. */
  terminal?: boolean;
  /** Served once on file descriptor 3. */
  secret?: string;
  /** Added to the environment. An undefined value removes the variable. */
  env?: NodeJS.ProcessEnv;
  /** For every git that it starts. */
  gitSettings?: Setting[];
  /** Existing files that must be able to run, wherever they are installed. */
  programs?: string[];
  readable?: string[];
  /** Hidden even inside the worktree. */
  hidden?: string[];
  domains?: string[];
  /** Asks it to stop, shortly before it is killed. SIGTERM by default. */
  stopSignal?: NodeJS.Signals;
  /** Takes each non-blank line of stdout. The result's `output` is then stderr alone. */
  onLine?(line: string): void;
}

export interface Sandbox {
  readonly enabled: boolean;
  /** Throws a LoopError that says what to install when the sandbox cannot start. */
  verify(): Promise<void>;
  runShell(request: ShellRequest): Promise<ShellResult>;
  /** For engines. When it resolves, no process of the run is left. */
  runProgram(request: ProgramRequest): Promise<ShellResult>;
}

export function openSandbox(options: SandboxOptions): Sandbox {
  const runShell = ({ purpose, command, ...rest }: ShellRequest) =>
    runProgram(options, { ...rest, target: purpose, argv: ["/bin/sh", "-c", command] });
  return {
    enabled: options.enabled,
    runShell,
    runProgram: (request) => runProgram(options, request),
    async verify() {
      verifyPassedVariables(options.config, options.env);
      if (!options.enabled) return;
      verifySandboxPrograms(options.env);
      const { exitCode, output } = await inTrialSite((site) =>
        runShell({ purpose: "check", command: "true", site, signal: AbortSignal.timeout(MINUTE) }),
      );
      if (exitCode !== 0) throw sandboxFailure(output || `a trial run ended with code ${exitCode}.`);
    },
  };
}
