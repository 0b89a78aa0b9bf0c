import { join } from "node:path";
import { LoopError } from "../../core/errors.ts";
import type { Speaker } from "../conversation.ts";
import type { Site } from "../engine.ts";
import { withoutModelKeys } from "../model-access.ts";
import type { EngineOptions } from "../open-engine.ts";
import { plant } from "../plant.ts";
import { hostOf } from "../policy/network.ts";
import { realPath } from "../policy/paths.ts";
import { roleFolder } from "../policy/scratch.ts";
import { findCli, PROGRAMS } from "../programs.ts";
import type { RelayOptions } from "../relay/relay.ts";
import { keyOf, VENDORS } from "../relay/vendors.ts";
import type { Cli, Setting } from "./cli.ts";

type Particulars = Pick<Setting, "site" | "may" | "instructions" | "input"> & { speaker: Speaker };

/** Where a model is, and its key. Throws a LoopError that says what to set when there is none. */
export function upstreamOf(cli: Cli, model: string | undefined, env: NodeJS.ProcessEnv): RelayOptions {
  const vendor = VENDORS[cli.vendorOf(model, env)];
  const key = keyOf(vendor, env);
  if (key) return { vendor, key, url: env[vendor.gateway] || vendor.url };
  throw new LoopError("agent-signed-out", `${PROGRAMS[cli.name].title} has no key.`, {
    hint: `Export ${vendor.keys.at(-1)}. A login is not used.`,
  });
}

/** Writes the CLI's settings, and returns what every start of it has in common. */
export function prepareLaunch(
  cli: Cli,
  { config, env, sandbox }: EngineOptions,
  { speaker, site, ...particulars }: Particulars,
  relay: { url: string; token: string },
) {
  const program = findCli(cli.name, env);
  const { role, model } = speaker;
  const real: Site = { ...site, worktree: realPath(site.worktree), scratch: realPath(site.scratch) };
  const setting: Setting = {
    ...particulars,
    site: real,
    home: join(roleFolder(real, role), cli.name),
    model,
    confined: sandbox.enabled,
    relay: { ...relay, vendor: cli.vendorOf(model, env) },
    env,
  };
  const settings = cli.configure(setting);
  for (const [name, text] of Object.entries(settings.files)) plant(real, join(setting.home, name), text);
  const request = {
    target: role,
    readOnly: !setting.may.edit,
    site,
    programs: [program],
    domains: hostOf(relay.url),
    // Without the sandbox it would be the loop's own folder, which opencode takes for the project.
    env: { ...withoutModelKeys(config, role), PWD: real.worktree, ...settings.env },
  };
  return { program, setting, request };
}
