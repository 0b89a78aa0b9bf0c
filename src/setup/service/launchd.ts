import { mkdir } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { homeOf } from "../../agents/policy/paths.ts";
import { LoopError } from "../../core/errors.ts";
import { shellWord } from "../../core/shell-word.ts";
import { SECOND } from "../../core/time.ts";
import { control, type Manager } from "./manager.ts";

const HINT = "It needs this user to be logged in at the Mac's screen.";
const STOP_SECONDS = 60;
/** launchctl's exit codes. */
const NO_PROCESS = 3;
const IN_PROGRESS = 36;
const NOT_LOADED = 113;

export function launchd(env: NodeJS.ProcessEnv): Manager {
  const library = join(homeOf(env), "Library");
  const logs = join(library, "Logs", "repo-ai");
  const domain = `gui/${userInfo().uid}`;
  const launchctl = (args: string[], absent?: number[]) =>
    control(["launchctl", ...args], { env, hint: HINT, absent });
  const print = (name: string) => launchctl(["print", `${domain}/${name}`], [NOT_LOADED]);
  const unitPath = (name: string) => join(library, "LaunchAgents", `${name}.plist`);
  const logPath = (name: string) => join(logs, `${name}.log`);

  return {
    unitPath,
    renderUnit: (name, argv) => renderPlist(name, argv, logPath(name)),
    // It reads a unit each time that it loads one, and at login loads all that are there.
    reload: async () => {},
    disable: async () => {},
    async start(name) {
      await mkdir(logs, { recursive: true, mode: 0o700 });
      const loaded = (await print(name)) !== undefined;
      await launchctl(loaded ? ["kickstart", `${domain}/${name}`] : ["bootstrap", domain, unitPath(name)]);
    },
    async stop(name) {
      await launchctl(["bootout", `${domain}/${name}`], [NO_PROCESS, IN_PROGRESS, NOT_LOADED]);
      // `bootout` returns before the process has ended, and until then the name cannot be loaded again.
      const until = performance.now() + 2 * STOP_SECONDS * SECOND;
      while ((await print(name)) !== undefined) {
        if (performance.now() > until)
          throw new LoopError("service-manager", `launchd has not ended ${name}.`, { hint: "Try again." });
        await sleep(SECOND / 4);
      }
    },
    async read(name) {
      const printed = (await print(name)) ?? "";
      const [pid, exitCode] = [/^\tpid = (\d+)/m, /^\tlast exit code = (\d+)/m].map((line) =>
        Number(line.exec(printed)?.[1]),
      );
      if (pid) return { state: "running", pid };
      return exitCode ? { state: "failed", exitCode } : { state: "stopped" };
    },
    logCommand: (name) => `tail ${shellWord(logPath(name))}`,
    note: "It runs while you are logged in and the Mac is awake.",
  };
}

function renderPlist(name: string, argv: string[], log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(name)}
  <key>ProgramArguments</key><array>${argv.map(string).join("")}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
}
