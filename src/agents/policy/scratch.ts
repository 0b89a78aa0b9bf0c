// A confined process may write only to folders inside the scratch space. The top level is the loop's, which
// can therefore write there without following a link that an agent planted.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Role } from "../../core/model/basics.ts";
import type { Site } from "../engine.ts";
import { isFile } from "../find-program.ts";
import { homeOf, isInside } from "./paths.ts";
import { readNpmRegistries, userNpmrc } from "./registries.ts";
import { type Run, roleOf } from "./run.ts";

/** Exists once anything that an agent could have written has run here. */
const TOUCHED = "touched";
/** Exists while the home folder may hold credentials, so also after a kill during an install. */
const LENT = "lent";

/** Copied into the home folder of a privileged install, along with `.npmrc`. */
const REGISTRY_SETTINGS = [
  ".bundle/config",
  ".bunfig.toml",
  ".cargo/config.toml",
  ".cargo/credentials.toml",
  ".config/pip/pip.conf",
  ".config/pypoetry/auth.toml",
  ".config/uv/uv.toml",
  ".gradle/gradle.properties",
  ".m2/settings.xml",
  ".netrc",
  ".pip/pip.conf",
  ".yarnrc",
  ".yarnrc.yml",
];

/** All that is kept of that home folder afterwards. */
const DOWNLOADS = [
  ".bun/install",
  ".cache",
  ".cargo/git",
  ".cargo/registry",
  ".gradle/caches",
  ".gradle/wrapper",
  ".local/bin",
  ".local/lib",
  ".local/share/gem/ruby",
  ".local/share/uv/python",
  ".local/share/virtualenvs",
  ".m2/repository",
  ".m2/wrapper",
  ".npm/_cacache",
  ".nuget/packages",
  ".yarn/berry/cache",
  "Library/Caches",
  "go",
];

/** Writable by this role alone, and kept between tasks. */
export function roleFolder(site: Site, role: Role): string {
  return join(site.scratch, "roles", role);
}

/** Installs, builders and checks share a home and its caches. A reviewer's is out of their reach. */
export function homeFolder(run: Run): string {
  const role = roleOf(run);
  return role && run.readOnly ? roleFolder(run.site, role) : join(run.site.scratch, "home");
}

export function tmpFolder({ site, target }: Run): string {
  return join(site.scratch, "tmp", target);
}

export function writableFolders(run: Run): string[] {
  const role = roleOf(run);
  return [...new Set([homeFolder(run), tmpFolder(run), ...(role ? [roleFolder(run.site, role)] : [])])];
}

export function isTouched(site: Site): boolean {
  return existsSync(join(site.scratch, TOUCHED));
}

export function prepareScratch(run: Run): void {
  takeBackCredentials(run.site);
  if (!isTouched(run.site)) furnishHome(run);
  for (const folder of writableFolders(run)) mkdirSync(folder, { recursive: true });
  if (!run.privileged) writeFileSync(join(run.site.scratch, TOUCHED), "");
}

export function lendCredentials({ env, site }: Run): void {
  writeFileSync(join(site.scratch, LENT), "");
  const sources = REGISTRY_SETTINGS.map((name) => [name, join(homeOf(env), name)] as const);
  for (const [name, source] of [...sources, [".npmrc", userNpmrc(env)] as const]) {
    if (isFile(source)) copyFileSync(source, placeInHome(site, name));
  }
}

/** Also removes whatever the install itself wrote down, as `npm config set` and `cargo login` do. */
export function takeBackCredentials({ scratch }: Site): void {
  if (!existsSync(join(scratch, LENT))) return;
  const home = join(scratch, "home");
  keepOnly(
    home,
    DOWNLOADS.map((name) => join(home, name)),
  );
  rmSync(join(scratch, "tmp"), { recursive: true, force: true });
  rmSync(join(scratch, LENT));
}

function furnishHome({ env, site }: Run): void {
  const registries = readNpmRegistries(userNpmrc(env));
  writeFileSync(placeInHome(site, ".npmrc"), registries.map(({ key, url }) => `${key}=${url}\n`).join(""));
  // Many tests make commits in repositories of their own.
  writeFileSync(placeInHome(site, ".gitconfig"), "[user]\nname = repo-ai\nemail = repo-ai@localhost\n");
  // The worktree is a mount of its own, so pnpm would otherwise put its store inside it.
  const store = join(site.scratch, "home/.cache/pnpm-store");
  writeFileSync(placeInHome(site, ".config/pnpm/rc"), `store-dir=${store}\n`);
  writeFileSync(placeInHome(site, ".config/pnpm/config.yaml"), `storeDir: ${JSON.stringify(store)}\n`);
}

function placeInHome({ scratch }: Site, name: string): string {
  const path = join(scratch, "home", name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

function keepOnly(folder: string, kept: string[]): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const holdsKept = entry.isDirectory() && kept.some((other) => isInside(other, path));
    if (!holdsKept) rmSync(path, { recursive: true, force: true });
    else if (!kept.includes(path)) keepOnly(path, kept);
  }
}
