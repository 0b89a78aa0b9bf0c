import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { CliName } from "../../src/core/model/engine.ts";

const TOOLS = fileURLToPath(new URL("../tools", import.meta.url));

/** Each links the binary for this platform. Run by hand, it does not depend on the user's script settings. */
const LINKERS: Partial<Record<CliName, string>> = {
  claude: "node_modules/@anthropic-ai/claude-code/install.cjs",
  opencode: "node_modules/opencode-ai/postinstall.mjs",
};

/**
 * Installs the pinned CLI on first use, and returns the folder that holds its program. Callers in
 * several processes each install into a draft, and the first to finish puts it in place.
 */
export async function installCli(name: CliName): Promise<string> {
  const lock = readFileSync(join(TOOLS, name, "package-lock.json"));
  const installed = join(TOOLS, "node_modules", createHash("sha256").update(lock).digest("hex").slice(0, 12));
  if (!existsSync(installed)) await install(name, installed);
  return join(installed, "node_modules/.bin");
}

async function install(name: CliName, target: string): Promise<void> {
  mkdirSync(dirname(target), { recursive: true });
  const draft = mkdtempSync(`${target}-draft-`);
  try {
    for (const file of ["package.json", "package-lock.json"])
      copyFileSync(join(TOOLS, name, file), join(draft, file));
    const run = execa({ cwd: draft });
    await run`npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --prefix ${draft}`;
    if (LINKERS[name]) await run`${process.execPath} ${LINKERS[name]}`;
    renameSync(draft, target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
