import type { Role } from "../../core/model/basics.ts";
import type { Config, EnvTarget } from "../../core/model/config.ts";
import type { Site } from "../engine.ts";

/** What a run's policy is derived from. */
export interface Run {
  config: Config;
  /** The loop's own environment. */
  env: NodeJS.ProcessEnv;
  site: Site;
  target: EnvTarget;
  /** An install that runs nothing an agent could have written, and so may use the user's credentials. */
  privileged: boolean;
  /** A role that may not edit. */
  readOnly: boolean;
  /** Of a repository that the machine's owner has not trusted. */
  guest?: boolean;
}

export function roleOf({ target }: Pick<Run, "target">): Role | undefined {
  return target === "install" || target === "check" ? undefined : target;
}
