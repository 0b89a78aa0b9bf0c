import { release } from "node:os";
import manifest from "../../package.json" with { type: "json" };
import { modelSecrets } from "../agents/model-access.ts";
import type { Config } from "../core/model/config.ts";
import { startGit } from "../git/process.ts";
import { redact } from "../loop/task/secrets.ts";
import type { Diagnosis } from "./doctor.ts";
import type { Site } from "./site.ts";

const WITHHELD = "[withheld]";
const RELEVANT_VARIABLE = /^(GH_|GITHUB_|REPO_AI_|ANTHROPIC_|CLAUDE_|CI$)|_PROXY$/i;
const SECRET_VARIABLE = /TOKEN|SECRET|PASSWORD|CREDENTIAL|_KEY$/i;

/** For a bug report: JSON with no logs, no code, no commands and no variable's value. */
export async function renderReport(
  site: Site,
  diagnosis: Diagnosis,
  { offline = false } = {},
): Promise<string> {
  const { cwd, env } = site;
  const config = await site.project().then(
    ({ config }) => config,
    () => undefined,
  );
  const remote = offline ? undefined : await site.remote().catch(() => undefined);
  const git = await startGit(["--version"], env, { cwd }).catch(() => undefined);
  const secrets = [
    ...Object.entries(env).flatMap(([name, value]) => (SECRET_VARIABLE.test(name) && value) || []),
    ...(remote?.admin.secrets ?? []),
    ...(config ? modelSecrets(config, env) : []),
  ];
  const report = {
    versions: {
      "repo-ai": manifest.version,
      node: process.versions.node,
      git: git?.stdout.trim(),
      system: `${process.platform} ${release()} ${process.arch}`,
    },
    variablesSet: Object.keys(env)
      .filter((name) => RELEVANT_VARIABLE.test(name))
      .sort(),
    config: config && withoutCommands(config),
    ...diagnosis,
  };
  const text = JSON.stringify(
    report,
    (_, value) => (typeof value === "string" ? anonymous(value, site) : value),
    2,
  );
  return `${await redact(text, secrets)}\n`;
}

/** A command line can hold a secret of any shape. */
function withoutCommands({
  engine,
  installCommand,
  checkCommand,
  checks,
  previews,
  ...rest
}: Config): object {
  return {
    ...rest,
    engine: engine.kind === "command" ? { kind: engine.kind, command: WITHHELD } : engine,
    installCommand: installCommand && WITHHELD,
    checkCommand: checkCommand && WITHHELD,
    checks: checks?.map(({ name }) => name),
    previews: previews?.map(({ name }) => name),
  };
}

function anonymous(text: string, { home }: Site): string {
  const withoutLogins = text.replace(/(?<=:\/\/)[^/\s]+@/g, "");
  return home.length > 1 ? withoutLogins.replaceAll(home, "~") : withoutLogins;
}
