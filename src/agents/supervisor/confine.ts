import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import type { Order, Policy, StandIn } from "./protocol.ts";

/** How to start an order's program. */
export interface Launch {
  argv: string[];
  env: NodeJS.ProcessEnv;
  /** Grows while the program runs. */
  refusedHosts: string[];
  close(): Promise<void>;
}

const IS_LINUX = process.platform === "linux";
const MOST_REFUSED_HOSTS = 10;
/** Where the library's HTTP proxy listens inside a Linux sandbox. */
const PROXY_PORT = 3128;
/** Nothing in the sandbox may listen on a lower one, so the wait for its relay would be in vain. */
const LOWEST_PORT = 1024;
const LOOPBACK_HOSTS = "localhost,127.0.0.1,::1";

export async function confine(order: Order, policy: Policy, marker: string): Promise<Launch> {
  const refusedHosts: string[] = [];
  const refuse = async ({ host, port }: { host: string; port: number | undefined }) => {
    const name = port === 443 || port === 80 ? host : `${host}:${port}`;
    if (refusedHosts.length < MOST_REFUSED_HOSTS && !refusedHosts.includes(name)) refusedHosts.push(name);
    return false;
  };
  try {
    await SandboxManager.initialize(renderConfig(policy), refuse);
    const command = await SandboxManager.wrapWithSandbox(renderScript(order, policy, marker));
    return {
      argv: ["/bin/sh", "-c", `exec ${command}`],
      env: order.env,
      refusedHosts,
      close: SandboxManager.reset,
    };
  } catch (error) {
    await SandboxManager.reset();
    throw error;
  }
}

function renderConfig(policy: Policy): SandboxRuntimeConfig {
  // The library's helpers and its proxy socket are used from inside, wherever they happen to lie.
  const library = dirname(dirname(fileURLToPath(import.meta.resolve("@anthropic-ai/sandbox-runtime"))));
  return {
    network: {
      allowedDomains: policy.domains,
      deniedDomains: [],
      allowLocalBinding: true,
      // macOS can allow sockets by path. Linux cannot, but has abstract sockets per network namespace.
      allowUnixSockets: policy.unixSockets ? policy.writable : [],
      allowAllUnixSockets: policy.unixSockets && IS_LINUX,
    },
    filesystem: {
      // On Linux a readable folder is mounted over the writable ones inside it. Hiding those as well
      // has the library mount them again, on top.
      denyRead: [...policy.hidden, ...(IS_LINUX ? policy.writable : [])],
      allowRead: [...policy.readable, ...policy.writable, library, process.cwd()],
      allowWrite: policy.writable,
      // The library opens these to every sandbox, which would let workspaces reach each other.
      denyWrite: [...policy.readOnly, "/tmp/claude", "/private/tmp/claude"],
    },
    credentials: {
      files: policy.masked.map(({ path, secrets }) => ({
        path,
        mode: "mask",
        extract: `(${secrets.map((secret) => secret.replace(/[^\w\s]/g, "\\$&")).join("|")})`,
        onExtractNoMatch: "deny",
        injectHosts: [],
      })),
    },
    allowPty: true,
  };
}

/** Runs inside the sandbox, after the library has set variables of its own. */
function renderScript({ argv, env }: Order, policy: Policy, marker: string): string {
  return [
    ...(IS_LINUX ? [...policy.standIns.map(renderStandIn), ...renderRelays(policy.domains)] : []),
    // The library also exempts private networks from the proxy, which makes an allowed host there unreachable.
    `export NO_PROXY=${LOOPBACK_HOSTS} no_proxy=${LOOPBACK_HOSTS} TMPDIR=${quote(env.TMPDIR ?? "/tmp")}`,
    // This /tmp is the run's own. A socket's path may have 107 bytes, which the scratch folder's can use up.
    ...(IS_LINUX ? ["[ -w /tmp ] && export TMPDIR=/tmp"] : []),
    // In a subshell, or the library's relays would become the program's children.
    `(export ${marker}=1; exec ${argv.map(quote).join(" ")})`,
  ].join("\n");
}

/** Neither replaces what is there, as the real thing is when the config opens its folder. */
function renderStandIn(standIn: StandIn): string {
  const path = quote(standIn.path);
  const command =
    "copyOf" in standIn
      ? `cp -Rn ${quote(`${standIn.copyOf}/.`)} ${path}`
      : `[ -e ${path} ] || [ -L ${path} ] || { mkdir -p ${quote(dirname(standIn.path))} && ln -s ${quote(standIn.linkTo)} ${path}; }`;
  return `{ ${command}; } 2>/dev/null`;
}

/** A Linux sandbox has a loopback of its own. Relays make the allowed ports of the host's appear on it. */
function renderRelays(domains: string[]): string[] {
  const proxy = `proxyport=${PROXY_PORT},proxyauth=srt:${SandboxManager.getProxyAuthToken()}`;
  const loopback = domains.filter((domain) => /^(127\.0\.0\.1|localhost):\d+$/.test(domain));
  const targets = new Map(loopback.map((target) => [Number(target.split(":")[1]), target]));
  for (const port of targets.keys()) if (port < LOWEST_PORT) targets.delete(port);
  const relays = [...targets].map(([port, target]) => {
    const listen = `TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,backlog=128`;
    return `(socat ${listen} PROXY:127.0.0.1:${target},${proxy} </dev/null >/dev/null 2>&1 3<&- &)`;
  });
  return [...relays, ...[PROXY_PORT, ...targets.keys()].map(renderWaitForListener)];
}

/** Relays start in the background, and a quick program would find their ports closed. */
function renderWaitForListener(port: number): string {
  const listening = `:${port.toString(16).toUpperCase().padStart(4, "0")} 0*:0000 0A`;
  return `for _ in {1..500}; do grep -qs '${listening}' /proc/net/tcp /proc/net/tcp6 && break; sleep 0.01; done`;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
