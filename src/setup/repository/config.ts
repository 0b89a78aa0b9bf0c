import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packagePath } from "../../agents/package-root.ts";
import type { Config } from "../../core/model/config.ts";
import type { Checkout } from "../../git/checkout.ts";
import { readBaseFile } from "../../github/admin/settings.ts";
import { CONFIG_FILE, parseConfig } from "../../loop/config/parse-config.ts";
import { readConfig } from "../../loop/config/read-config.ts";
import { ownRoles } from "../../loop/routes/files.ts";
import { troubleOf } from "../apply-fix.ts";
import { type Check, note, pass, warning } from "../check.ts";
import { type JsonFile, planJsonEdits, readJsonFile } from "../files/json-file.ts";
import { planWrite, readUserFile } from "../files/user-file.ts";
import type { Fix, Step } from "../fix.ts";

const SCHEMA = "config.schema.json";

export const configCheck: Check = {
  id: "config",
  about: `${CONFIG_FILE} is optional, but an invalid one stops every command.`,
  needsNetwork: false,
  async run(site) {
    const { root } = (await site.project()).checkout;
    readConfig(root);
    if (existsSync(join(root, CONFIG_FILE))) return [pass(`${CONFIG_FILE} is valid.`)];
    return [
      note(
        `There is no ${CONFIG_FILE}, so the defaults apply.`,
        "To write them down, run `repo-ai fix config`.",
      ),
    ];
  },
};

export const configDriftCheck: Check = {
  id: "config-drift",
  about: "A loop in this checkout reads the checkout's config. The Action reads the default branch's.",
  needsNetwork: true,
  async run(site) {
    const [ours, { admin, settings }] = await Promise.all([site.config(), site.remote()]);
    const text = await readBaseFile(admin, CONFIG_FILE);
    const branch = settings.defaultBranch;
    const hint = `Commit and push ${CONFIG_FILE}, or pull ${branch}, so that every loop goes by the same settings.`;
    let theirs: Config;
    try {
      theirs = parseConfig(
        text?.replace(/^\uFEFF/, "") ?? "{}",
        ownRoles((await site.project()).checkout.root),
      );
    } catch (error) {
      return [warning(`The config on ${branch} is invalid. ${troubleOf(error).message}`, hint)];
    }
    const keys = (Object.keys({ ...ours, ...theirs }) as (keyof Config)[]).filter(
      (key) => key !== "$schema" && !isDeepStrictEqual(ours[key], theirs[key]),
    );
    if (keys.length === 0) return [pass(`The settings here are those on ${branch}.`)];
    if (text === undefined) return [note(`${CONFIG_FILE} is not on ${branch} yet.`, hint)];
    return [warning(`The config differs from the one on ${branch} in: ${keys.join(", ")}.`, hint)];
  },
};

export const configFix: Fix = {
  name: "config",
  async plan(site) {
    const { checkout } = await site.project();
    const file = await readConfigFile(checkout);
    const schema = await locateSchema(checkout, file.value.$schema);
    const unset = Object.entries({ $schema: schema.address, ...parseConfig("{}") }).filter(
      ([key]) => !(key in file.value),
    );
    const edits = unset.map(([key, value]) => ({ path: [key], set: value }));
    return { steps: [...(await planJsonEdits(file, edits)), ...schema.steps], notes: mistakesIn(checkout) };
  },
};

export function readConfigFile({ root }: Checkout): Promise<JsonFile> {
  return readJsonFile(join(root, CONFIG_FILE), root);
}

/**
 * The config is committed, so `$schema` must not name a path of this machine. Unless the project depends on
 * repo-ai, it names a copy among the clone's git data.
 */
async function locateSchema(
  { root, gitDir }: Checkout,
  current: unknown,
): Promise<{ address: string; steps: Step[] }> {
  const installed = `./node_modules/repo-ai/schema/${SCHEMA}`;
  const copy = join(gitDir, "repo-ai", SCHEMA);
  const copyAddress = `./${relative(root, copy)}`;
  const address = String(current ?? (existsSync(join(root, installed)) ? installed : copyAddress));
  if (address !== copyAddress) return { address, steps: [] };
  const steps = await planWrite(
    await readUserFile(copy),
    readFileSync(packagePath("schema", SCHEMA), "utf8"),
  );
  return {
    address,
    steps: steps.map(({ perform }) => ({ summary: `Copy the schema to ${address}, for editors`, perform })),
  };
}

function mistakesIn({ root }: Checkout): string[] {
  try {
    readConfig(root);
    return [];
  } catch (error) {
    const { code, message, hint } = troubleOf(error);
    return code === "config-invalid" && !message.includes("is empty")
      ? [`Still to correct by hand: ${message} ${hint}`]
      : [];
  }
}
