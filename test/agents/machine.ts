import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execaSync } from "execa";
import { test as base, onTestFinished } from "vitest";
import type { Site, Turn } from "../../src/agents/engine.ts";
import { openSandbox, type SandboxOptions, type ShellRequest } from "../../src/agents/sandbox.ts";
import type { Role } from "../../src/core/model/basics.ts";
import type { Config, ConfigFile } from "../../src/core/model/config.ts";
import { isConfig } from "../../src/core/validators.generated.js";
import { needsProgram } from "../support/programs.ts";

export interface Settings {
  enabled?: boolean;
  config?: ConfigFile;
  env?: NodeJS.ProcessEnv;
  hiddenFiles?: string[];
  guest?: boolean;
}

export function configOf(file: ConfigFile = {}): Config {
  const config = structuredClone(file);
  if (!isConfig(config)) throw new Error(`Invalid config: ${JSON.stringify(isConfig.errors)}`);
  return config;
}

/** A made-up user's machine: a home folder, and in it a checkout with one workspace. */
export class Machine {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "machine-")));
  readonly home = join(this.root, "home");
  readonly site: Site = {
    checkout: join(this.home, "my project"),
    gitDir: join(this.home, "my project/.git"),
    worktree: join(this.home, "my project-worktrees/ai-1-greet"),
    scratch: join(this.home, "my project-worktrees/.scratch/ai-1-greet"),
  };

  constructor() {
    this.write(join(this.site.checkout, "README.md"), "# Project\n");
    this.git("init", "--initial-branch=main");
    this.git("add", ".");
    this.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Start");
    this.git("worktree", "add", "-b", "ai-1-greet", this.site.worktree);
  }

  git(...args: string[]): string {
    const env = { PATH: process.env.PATH, HOME: this.home };
    return execaSync("git", args, { cwd: this.site.checkout, env, extendEnv: false }).stdout;
  }

  /** A relative path starts at the home folder. Every file is executable. */
  write(path: string, content: string): string {
    const file = resolve(this.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o755 });
    return file;
  }

  writeInWorktree(files: Record<string, string>): void {
    for (const [path, content] of Object.entries(files)) this.write(join(this.site.worktree, path), content);
  }

  options({ enabled = true, config, env, hiddenFiles = [], guest }: Settings = {}): SandboxOptions {
    return {
      enabled,
      config: configOf(config),
      env: { PATH: process.env.PATH, HOME: this.home, ...env },
      hiddenFiles,
      guest,
    };
  }

  shell(command: string, settings: Settings & Partial<ShellRequest> = {}) {
    const { purpose = "check", signal = new AbortController().signal, trusted } = settings;
    return openSandbox(this.options(settings)).runShell({
      purpose,
      command,
      site: this.site,
      signal,
      trusted,
    });
  }

  turn(role: Role, overrides: Partial<Turn> = {}): Turn {
    return {
      task: {
        version: 1,
        id: "claim-1",
        role,
        repository: "example/project",
        issue: { number: 1, title: "Greet", body: "Say hello." },
        branch: "ai-1-greet",
        base: "main",
        workspace: "ai-1-greet",
        remarks: [],
        feedback: [],
        findings: [],
        failedChecks: [],
        issueEdited: false,
        budget: { usd: 10, outputTokens: 400_000, minutes: 90 },
      },
      site: this.site,
      prompt: "Issue 1: say hello.",
      projectInstructions: "Indent with tabs.",
      budget: { usd: 4, outputTokens: 1000 },
      signal: new AbortController().signal,
      onActivity() {},
      ...overrides,
    };
  }
}

export const test = base.extend<{ machine: Machine }>({
  async machine({ skip }, use) {
    for (const name of process.platform === "linux" ? ["bwrap", "socat", "rg"] : ["rg"]) {
      needsProgram({ skip }, name, "The sandbox needs bubblewrap, socat and ripgrep.");
    }
    const machine = new Machine();
    await use(machine);
    rmSync(machine.root, { recursive: true, force: true });
  },
});

/** A loopback server that lasts as long as the test. */
export async function serve(handle: RequestListener = (_, response) => response.end("served")) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, requests };
}
