import type { CliName } from "../../core/model/engine.ts";
import type { Site } from "../engine.ts";
import type { VendorName } from "../relay/vendors.ts";
import type { RoleTerms } from "../role.ts";

/** What one start of a CLI is made from. */
export interface Setting {
  site: Site;
  /** The CLI's own folder for this role and workspace, which it may write and which outlasts the run. */
  home: string;
  model: string | undefined;
  may: RoleTerms["may"];
  /** Whether it runs in the loop's sandbox. */
  confined: boolean;
  /** The project's instructions, from a trusted source. */
  instructions: string;
  /** What a task will say to it. Empty for a person's visit. */
  input: string;
  relay: { vendor: VendorName; url: string; token: string };
  /** The loop's own environment. */
  env: NodeJS.ProcessEnv;
}

/** What a line of a CLI's output tells. */
export interface Heard {
  session?: string;
  /** A message of the agent, or with `continues` a piece of one. */
  text?: string;
  continues?: boolean;
  /** A tool that it used, and on what. */
  action?: string;
  /** The price of one request. */
  usd?: number;
  /** Why the CLI gave up. */
  error?: string;
}

/** All that differs between the CLIs that reach their model through the relay. */
export interface Cli {
  name: CliName;
  /** How people sign in to it without a key, which the relay cannot do for them. */
  login: string;
  /** Whose API serves this model. Throws a LoopError when none does. */
  vendorOf(model: string | undefined, env: NodeJS.ProcessEnv): VendorName;
  /** Its environment, and files by their path in `home`. They keep the branch's own settings from taking effect. */
  configure(setting: Setting): { env: NodeJS.ProcessEnv; files: Record<string, string> };
  /** Settings at the top of a worktree that it loads whatever it is told, and that the sandbox has to hide. */
  alwaysLoads?: string[];
  /** Arguments for a task, whose words come on stdin. */
  headless(setting: Setting, session: string | undefined): string[];
  /** Arguments for a person, who gets the latest conversation in `home` if there is one. */
  interactive(setting: Setting, prompt: string | undefined): string[];
  hear(event: Record<string, unknown>): Heard;
}
