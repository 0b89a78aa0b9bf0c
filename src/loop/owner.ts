import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { hostname } from "node:os";
import type { Owner } from "../core/model/basics.ts";

export function thisOwner(gitDir: string, agent: string): Owner {
  return {
    machine: digest(hostname(), gitDir, statSync(gitDir).ino),
    process: processName(process.pid),
    agent,
  };
}

export function isRunning(name: string): boolean {
  return processName(Number.parseInt(name, 10)) === name;
}

/** A process id alone is reused, above all after a reboot, so the name includes when the process began. */
function processName(pid: number): string | undefined {
  try {
    const { state, began } = process.platform === "linux" ? readProc(pid) : askPs(pid);
    return state.startsWith("Z") ? undefined : `${pid}-${digest(began)}`;
  } catch {
    return undefined;
  }
}

function readProc(pid: number): { state: string; began: string } {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const [state = "", ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state, began: `${readFileSync("/proc/sys/kernel/random/boot_id", "utf8")}${fields[18]}` };
}

function askPs(pid: number): { state: string; began: string } {
  // Loaded here, since `status` has no other use for it.
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const line = execFileSync("/bin/ps", ["-o", "state=,lstart=", "-p", String(pid)], {
    encoding: "utf8",
    env: { TZ: "UTC" },
  });
  const [state = "", ...began] = line.trim().split(/\s+/);
  return { state, began: began.join(" ") };
}

function digest(...parts: (string | number)[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 12);
}
