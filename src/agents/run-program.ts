import { mkdirSync } from "node:fs";
import { withGitSettings } from "../core/git-settings.ts";
import type { Site } from "./engine.ts";
import { Lines, Tail } from "./output.ts";
import { Denials } from "./policy/denials.ts";
import { confinedEnvironment, inheritedEnvironment, verifyPassedVariables } from "./policy/environment.ts";
import { filePolicy } from "./policy/files.ts";
import { allowedDomains } from "./policy/network.ts";
import { realPath } from "./policy/paths.ts";
import type { Run } from "./policy/run.ts";
import { isTouched, lendCredentials, prepareScratch, takeBackCredentials } from "./policy/scratch.ts";
import { withVirtualEnvironment } from "./policy/virtual-environment.ts";
import type { ProgramRequest, SandboxOptions, ShellResult } from "./sandbox.ts";
import { sandboxFailure } from "./sandbox-trouble.ts";
import type { Order, Policy } from "./supervisor/protocol.ts";
import { supervise } from "./supervisor/supervise.ts";

const ABORTED: ShellResult = { exitCode: 143, output: "", denials: [] };
const NO_CREDENTIALS =
  "This install ran without your registry credentials and env.install, because an agent may have written its " +
  "scripts. A new private dependency has to be added on the base branch.";

export async function runProgram(options: SandboxOptions, request: ProgramRequest): Promise<ShellResult> {
  const { enabled, config, env, hiddenFiles, guest } = options;
  const { target, programs = [], readable = [], hidden = [], domains = [] } = request;
  if (request.signal.aborted) return ABORTED;
  verifyPassedVariables(config, env);

  const site = resolveSite(request.site);
  // An earlier agent could have left code in the caches, even where the worktree is clean again.
  const privileged = target === "install" && request.trusted === true && !guest && !isTouched(site);
  const run: Run = { config, env, site, target, privileged, guest, readOnly: request.readOnly ?? false };
  prepareScratch(run);
  if (!enabled) return execute(run, request, undefined);

  const policy = {
    ...filePolicy(run, { programs, readable, hiddenFiles: [...hiddenFiles, ...hidden] }),
    domains: [...allowedDomains(run), ...domains],
  };
  try {
    if (privileged) lendCredentials(run);
    const result = await execute(run, request, policy);
    return lackedCredentials(run, result)
      ? { ...result, denials: [...result.denials, NO_CREDENTIALS] }
      : result;
  } finally {
    takeBackCredentials(site);
  }
}

async function execute(run: Run, request: ProgramRequest, policy: Policy | undefined): Promise<ShellResult> {
  const { argv, input = "", secret, stopSignal = "SIGTERM", signal, onLine } = request;
  const env = { ...(policy ? confinedEnvironment(run) : inheritedEnvironment(run)), ...request.env };
  const order: Order = {
    argv: withVirtualEnvironment(run, argv),
    cwd: run.site.worktree,
    env: withGitSettings(env, request.gitSettings),
    input,
    secret,
    stopSignal,
    policy,
    interleave: !onLine,
    terminal: request.terminal,
  };

  const tail = new Tail();
  const lines = onLine && new Lines(onLine);
  const denials = policy && new Denials(run, policy);
  const into = (sink: Tail | Lines) => (chunk: string) => {
    denials?.scan(chunk);
    sink.push(chunk);
  };
  const report = await supervise(order, {
    env: run.env,
    signal,
    onStdout: into(lines ?? tail),
    onStderr: into(tail),
  });
  lines?.flush();

  if ("error" in report) {
    if (policy) throw sandboxFailure(`${report.error} ${tail.text}`);
    return { exitCode: 1, output: `${tail.text}${report.error}`, denials: [] };
  }
  return {
    // A program may answer the stop signal with a clean exit, which is still not a success.
    exitCode: report.exitCode || (signal.aborted ? ABORTED.exitCode : 0),
    output: tail.text,
    denials: denials?.list(report.refusedHosts) ?? [],
  };
}

function lackedCredentials({ target, privileged }: Run, { exitCode, output }: ShellResult): boolean {
  const refused = /\bE?40[134]\b|unauthorized|authenticat|could not read Username/i.test(output);
  return target === "install" && !privileged && exitCode !== 0 && refused;
}

function resolveSite({ worktree, gitDir, checkout, scratch }: Site): Site {
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  return {
    worktree: realPath(worktree),
    gitDir: realPath(gitDir),
    checkout: realPath(checkout),
    scratch: realPath(scratch),
  };
}
