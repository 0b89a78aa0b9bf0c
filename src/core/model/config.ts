import type { CheckSettings } from "./checks.ts";
import type { EngineSettings } from "./engine.ts";
import type { WorkspaceSettings } from "./workspace.ts";

/** Whom `env` can pass variables to: a role, `check` or `install`. */
export type EnvTarget = string;

export interface SandboxConfig {
  /** More hosts that agents, checks and installs may reach, such as `*.example.com` or `127.0.0.1:8080`. */
  allowDomains?: string[];
  /** More hosts for the install step alone. */
  installDomains?: string[];
  /** Paths that may be read although they are hidden by default. */
  allowRead?: string[];
  /** More paths to hide. */
  denyRead?: string[];
  /** More paths that may be written. */
  allowWrite?: string[];
  /** False refuses every Unix socket, also those that a program makes for itself, as tsx does. */
  unixSockets?: boolean;
}

export type HookName = Exclude<keyof Hooks, "timeoutSeconds">;

/** Shell commands. Each runs in the checkout, with the event as JSON on stdin. */
export interface Hooks {
  /** Work has stopped until a person acts. */
  "needs-person"?: string;
  /** A pull request is reviewed and green, and waits for a person. */
  "merge-ready"?: string;
  merged?: string;
  /** A task crashed or answered nonsense. */
  failed?: string;
  /**
   * A hook that runs for longer is killed. 30 when unset.
   * @exclusiveMinimum 0 @maximum 3600
   */
  timeoutSeconds?: number;
}

export interface Config extends EngineSettings, WorkspaceSettings, CheckSettings {
  $schema?: string;
  /** Who gets hand-offs. By default the owner when that is a person, else whoever labelled the issue. */
  humanUser?: string;
  /** The loop halts unless its token belongs to this login. */
  agentUser?: string;
  /**
   * "none" says that the repository has no CI, so there is nothing to wait for.
   * @default "auto"
   */
  ci: "auto" | "none";
  /**
   * Merge reviewed, green pull requests without a person. Needs a release gate.
   * @default false
   */
  autoMerge: boolean;
  /**
   * "environment": publishing must wait for an environment's required reviewers. "none": merging publishes nothing.
   * @default "environment"
   */
  releaseGate: "environment" | "none";
  /**
   * Issues being worked on at once. One that waits for a person does not count.
   * @asType integer @minimum 0 @default 6
   */
  maxInFlight: number;
  /**
   * No new issue starts while this many pull requests wait for a person.
   * @asType integer @minimum 1 @default 10
   */
  maxAwaitingHuman: number;
  /**
   * Agents that one `run` process has at once.
   * @asType integer @minimum 1 @default 4
   */
  maxAgents: number;
  /**
   * Tasks that one tick may start.
   * @asType integer @minimum 1 @default 8
   */
  maxTasksPerTick: number;
  /**
   * Times a pull request goes back to a fixer before it goes to a person.
   * @asType integer @minimum 0 @default 2
   */
  maxFixRounds: number;
  /**
   * Tasks in a row that may crash, stall or answer nonsense before the issue goes to a person.
   * @asType integer @minimum 1 @default 3
   */
  maxAttempts: number;
  /**
   * A claim that is not renewed for this long is reaped.
   * @exclusiveMinimum 0 @default 45
   */
  staleMinutes: number;
  /**
   * How long Dependabot gets to recreate a pull request before a person is asked.
   * @exclusiveMinimum 0 @default 30
   */
  dependabotStallMinutes: number;
  /**
   * The pause between idle polls, which cost no quota.
   * @exclusiveMinimum 0 @maximum 3600 @default 5
   */
  pollSeconds: number;
  /**
   * The wall-clock limit of one task, checks included.
   * @exclusiveMinimum 0 @maximum 1440 @default 90
   */
  taskMinutes: number;
  /**
   * Dollars for one task.
   * @exclusiveMinimum 0 @default 10
   */
  budgetTaskUsd: number;
  /**
   * Dollars for one issue.
   * @exclusiveMinimum 0 @default 30
   */
  budgetIssueUsd: number;
  /**
   * Dollars for one UTC day, across all machines. A subscription's own limit takes its place.
   * @exclusiveMinimum 0 @default 100
   */
  budgetDayUsd: number;
  /**
   * Output tokens for one issue, for engines that report no price.
   * @asType integer @minimum 1 @default 400000
   */
  budgetTokens: number;
  /** The name or file of the CI workflow, for `doctor` and for watching releases. */
  ciWorkflow?: string;
  /**
   * Claude Code skills that `doctor` expects on this machine, besides repo-ai's own.
   * @default []
   */
  requiredSkills: string[];
  /**
   * A loop that `/ai-loop` started stops after this long without a change.
   * @exclusiveMinimum 0 @default 120
   */
  quietStopMinutes: number;
  /**
   * Without the Monitor tool, how often `/ai-loop` checks in while there is work.
   * @asType integer @minimum 1 @maximum 60 @default 10
   */
  busyMinutes: number;
  /**
   * Without the Monitor tool, how often `/ai-loop` checks in while there is none.
   * @asType integer @minimum 1 @maximum 60 @default 30
   */
  idleMinutes: number;
  /**
   * Bots whose issues and comments may reach an agent, such as `renovate[bot]`.
   * @default []
   */
  trustedBots: string[];
  /**
   * Globs of files that only a person may merge, besides workflows, this config and agent instructions.
   * @default []
   */
  protectedPaths: string[];
  /**
   * Names of environment variables to pass on, by role, `check` or `install`. The roles of the shipped routes get
   * `implement`'s, unless they are named.
   * @default {}
   */
  env: Record<EnvTarget, string[]>;
  /**
   * What the sandbox allows beyond its defaults.
   * @default {}
   */
  sandbox: SandboxConfig;
  /** Commands to run when something happens, for desktop or chat notifications. */
  hooks?: Hooks;
}

/** `.repo-ai.json`. Every key is optional. */
export type ConfigFile = Partial<Config>;
