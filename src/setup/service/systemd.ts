import { join } from "node:path";
import { configHome, control, type Manager } from "./manager.ts";

const HINT = "It needs a systemd session of this user: log in as them, not through su or sudo.";
/** What systemctl answers about a unit that it has not loaded. */
const NOT_LOADED = 5;

export function systemd(env: NodeJS.ProcessEnv): Manager {
  const systemctl = (args: string[], absent?: number[]) =>
    control(["systemctl", "--user", ...args], { env, hint: HINT, absent });
  return {
    unitPath: (name) => join(configHome(env), "systemd", "user", `${name}.service`),
    renderUnit,
    reload: async () => void (await systemctl(["daemon-reload"])),
    start: async (name) => void (await systemctl(["enable", "--now", `${name}.service`])),
    stop: async (name) => void (await systemctl(["stop", `${name}.service`], [NOT_LOADED])),
    disable: async (name) => void (await systemctl(["disable", `${name}.service`])),
    async read(name) {
      const shown = await systemctl(["show", "--property=MainPID,Result,ExecMainStatus", `${name}.service`]);
      const lines = (shown ?? "").split("\n").map((line) => line.split("="));
      const { MainPID, Result = "success", ExecMainStatus } = Object.fromEntries(lines);
      if (Number(MainPID) > 0) return { state: "running", pid: Number(MainPID) };
      return Result === "success"
        ? { state: "stopped" }
        : { state: "failed", exitCode: Number(ExecMainStatus) };
    },
    logCommand: (name) => `journalctl --user-unit ${name}`,
    note: "It runs while you are logged in. To run it from boot: loginctl enable-linger",
  };
}

function renderUnit(name: string, argv: string[]): string {
  return `[Unit]
Description=${name}

[Service]
ExecStart=${argv.map(quote).join(" ")}
SyslogIdentifier=${name}
Restart=on-failure
RestartSec=30
# Wrong flags or config, and a second "repo-ai stop".
RestartPreventExitStatus=2 130
# Only repo-ai gets SIGTERM. It stops its agents itself, and then needs git to save their work.
KillMode=mixed
TimeoutStopSec=120
# A project's test that runs out of memory must not end the service.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

/** systemd reads C escapes, which include JSON's. It expands % and $ even inside quotes. */
function quote(word: string): string {
  return JSON.stringify(word).replace(/[%$]/g, "$&$&");
}
