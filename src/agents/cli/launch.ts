import { lstatSync } from "node:fs";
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
  throw new LoopError("agent-signed-out", `${PROGRAMS[cli.name].title} has no API key.`, {
    hint: `Export ${vendor.keys.at(-1)}. repo-ai cannot use ${cli.login}.`,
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
  const hidden = listHidden(cli, real, sandbox.enabled);
  const note =
    hidden.length > 0 && `You cannot see or change ${hidden.join(" or ")}, whatever git says of them.`;
  const setting: Setting = {
    ...particulars,
    instructions: [particulars.instructions, note].filter(Boolean).join("\n\n"),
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
    hidden: hidden.map((name) => join(real.worktree, name)),
    domains: hostOf(relay.url),
    // Without the sandbox it would be the loop's own folder, which opencode takes for the project.
    env: { ...withoutModelKeys(config, role), PWD: real.worktree, ...settings.env },
  };
  return { program, setting, request };
}

/** The branch's settings that only the sandbox can keep from this CLI. Throws where it cannot. */
export function listHidden({ name, alwaysLoads = [] }: Cli, { worktree }: Site, confined: boolean): string[] {
  return alwaysLoads.filter((file) => {
    const entry = lstatSync(join(worktree, file), { throwIfNoEntry: false });
    if (!entry || (confined && !entry.isSymbolicLink())) return entry !== undefined;
    const why = confined ? "which is a link and cannot be hidden" : "which only the sandbox can hide";
    throw new LoopError("usage", `${PROGRAMS[name].title} would load the branch's ${file}, ${why}.`, {
      hint: `${confined ? "Replace the link" : "Run with the sandbox"}, or use another engine.`,
      usage: true,
    });
  });
}
