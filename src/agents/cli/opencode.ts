import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { LoopError } from "../../core/errors.ts";
import { keyOf, VENDORS, type VendorName } from "../relay/vendors.ts";
import type { Cli, Heard, Setting } from "./cli.ts";

const PROVIDERS = Object.keys(VENDORS) as VendorName[];
const FOLDERS = {
  XDG_CONFIG_HOME: "config",
  XDG_DATA_HOME: "data",
  XDG_STATE_HOME: "state",
  XDG_CACHE_HOME: "cache",
};
const SWITCHES_OFF = [
  "AUTOUPDATE",
  "CLAUDE_CODE",
  "DEFAULT_PLUGINS",
  "EXTERNAL_SKILLS",
  "LSP_DOWNLOAD",
  "MODELS_FETCH",
  "PROJECT_CONFIG",
];

/** The parts of `opencode run --format json` that are used here. */
interface OpencodeEvent {
  type?: string;
  sessionID?: string;
  part?: { text?: string; cost?: number; tool?: string; state?: { title?: string } };
  error?: { name?: string; data?: { message?: string } };
}

export const opencode: Cli = {
  name: "opencode",
  login: "a plan, or anything else that `opencode auth login` stored",
  vendorOf(model, env) {
    const isMeant = (name: VendorName) => (model ? model.startsWith(`${name}/`) : keyOf(VENDORS[name], env));
    const provider = PROVIDERS.find(isMeant) ?? (model ? undefined : "anthropic");
    if (provider) return provider;
    throw new LoopError("usage", `opencode's model "${model}" names no provider that repo-ai can reach.`, {
      hint: `Write it as provider/model, with one of ${PROVIDERS.join(", ")}.`,
      usage: true,
    });
  },
  configure: (setting) => ({
    env: {
      ...Object.fromEntries(
        Object.entries(FOLDERS).map(([name, folder]) => [name, join(setting.home, folder)]),
      ),
      ...Object.fromEntries(SWITCHES_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      // It would load ~/.opencode, which the branch's own scripts can write.
      OPENCODE_TEST_HOME: setting.home,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(renderConfig(setting)),
      // That would leave out the plugin below.
      OPENCODE_PURE: undefined,
    },
    files: {
      "plugin.mjs": renderPlugin(setting),
      "config/opencode/AGENTS.md": setting.instructions,
      // Without these it downloads a library for plugins into every new config folder.
      "config/opencode/node_modules/.keep": "",
      "config/opencode/package-lock.json": JSON.stringify({
        packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } },
      }),
    },
  }),
  // A second loader in it ignores the switch for the project's config, and runs the plugins that it finds.
  alwaysLoads: [".opencode", "opencode.json", "opencode.jsonc"],
  // Given a title, it spends no request on making one up.
  headless: (_, session) => ["run", "--format", "json", session ? `--session=${session}` : "--title=repo-ai"],
  interactive: (_, prompt) => ["--continue", ...(prompt ? [`--prompt=${prompt}`] : [])],
  hear({ type, sessionID: session, part, error }: OpencodeEvent): Heard {
    if (type === "text") return { session, text: part?.text };
    if (type === "tool_use") return { session, action: `${part?.tool} ${part?.state?.title ?? ""}` };
    if (type === "step_finish") return { session, usd: part?.cost };
    return { session, error: error?.data?.message ?? error?.name };
  },
};

function renderConfig({ site, home, model, may, confined, relay }: Setting): object {
  const { vendor, url, token } = relay;
  const permit = (allowed: boolean) => (allowed ? "allow" : "deny");
  return {
    model,
    enabled_providers: [vendor],
    provider: {
      [vendor]: {
        options: { baseURL: url + VENDORS[vendor].version, apiKey: token },
        // Its built-in list lacks the newest models, and a gateway's own.
        models: model ? { [model.slice(vendor.length + 1)]: {} } : {},
      },
    },
    permission: {
      "*": "deny",
      read: "allow",
      glob: "allow",
      grep: "allow",
      edit: permit(may.edit),
      bash: permit(may.shell),
      // The loop leaves files in the scratch space for the agent to read.
      external_directory: { "*": permit(confined), [`${site.scratch}/*`]: "allow" },
    },
    plugin: [pathToFileURL(join(home, "plugin.mjs")).href],
    // Formatters and language servers are programs that the branch chooses.
    formatter: false,
    lsp: false,
    snapshot: false,
    share: "disabled",
    autoupdate: false,
  };
}

/**
 * No setting keeps opencode from adding a subfolder's AGENTS.md to a file that it reads there, or its own
 * variables from the agent's shell.
 */
function renderPlugin({ env, confined }: Setting): string {
  const restored = Object.keys(FOLDERS).map((name) => [name, confined ? null : env[name]]);
  return `export const RepoAi = async () => ({
  async "shell.env"(_, { env }) {
    for (const [name, value] of ${JSON.stringify([...restored, ["OPENCODE_CONFIG_CONTENT"]])}) env[name] = value ?? undefined;
  },
  async "tool.execute.after"({ tool }, result) {
    const start = tool === "read" ? result.output.indexOf("</content>\\n\\n<system-reminder>") : -1;
    if (start >= 0) result.output = result.output.slice(0, start) + "</content>";
  },
});
`;
}
