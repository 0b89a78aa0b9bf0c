import { once } from "node:events";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo, ListenOptions } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createApp, createToken, type PermissionChanges } from "./api/credentials.ts";
import { addRepository, type RepositoryOptions } from "./api/local-repository.ts";
import { actorFor, ensureAccount } from "./domain/accounts.ts";
import { Hub } from "./domain/hub.ts";
import { type Matcher, matches } from "./http/faults.ts";
import { Gateway } from "./http/gateway.ts";
import type { Resource } from "./http/limits.ts";
import { addWebhook } from "./http/webhooks.ts";

export type LocalGitHub = Awaited<ReturnType<typeof startLocalGitHub>>;

export type LocalGitHubOptions = RepositoryOptions & {
  /** Where the bare repositories go. By default a temporary folder, which `close` removes. */
  dir?: string;
  /** Milliseconds added to every request. */
  latency?: number;
  secondaryLimits?: boolean;
  /** Also serve on this Unix socket, which is how `gh` reaches a server without TLS. */
  socketPath?: string;
  onProblem?: (problem: string) => void;
};

export async function startLocalGitHub(options: LocalGitHubOptions = {}) {
  const { dir, latency = 0, secondaryLimits = true, socketPath, onProblem, ...repository } = options;
  const parent = resolve(dir ?? tmpdir());
  await mkdir(parent, { recursive: true });
  // State lives in memory, so each server needs a folder without an earlier one's refs.
  const root = await mkdtemp(join(parent, "local-github-"));
  const loopback = await listen({ host: "127.0.0.1", port: 0 });
  const servers = socketPath ? [loopback, await listen({ path: socketPath })] : [loopback];
  const hub = new Hub(root, `http://127.0.0.1:${(loopback.address() as AddressInfo).port}`);
  const problems: string[] = [];
  const gateway = new Gateway(hub, (problem) => {
    problems.push(problem);
    onProblem?.(problem);
  });
  gateway.latency = latency;
  gateway.limits.secondary = secondaryLimits;
  for (const server of servers) server.on("request", (request, response) => gateway.serve(request, response));

  const token = (login: string, changes?: PermissionChanges) => createToken(hub, login, changes);
  return {
    ...addRepository(hub, repository),
    apiUrl: hub.url,
    tokens: {
      owner: token("owner"),
      writer: token("writer"),
      triager: token("triager"),
      stranger: token("stranger"),
    },
    clock: hub.clock,
    quirks: hub.quirks,
    faults: gateway.faults,
    log: gateway.log,
    /** Requests that were invalid or not implemented, and the server's own bugs. Should stay empty. */
    problems,
    requests: (matcher: Matcher) => gateway.log.filter((request) => matches(matcher, request)),
    on: hub.on.bind(hub),
    addRepository: (more: RepositoryOptions & { name: string }) => addRepository(hub, more),
    addWebhook: (url: string, secret: string) => addWebhook(hub, url, secret),
    createToken: token,
    createApp: (slug: string, changes?: PermissionChanges) => createApp(hub, slug, changes),
    revokeToken: (revoked: string) => void hub.tokens.delete(revoked),
    deleteAccount(login: string) {
      ensureAccount(hub, login).deleted = true;
    },
    setLatency(milliseconds: number) {
      gateway.latency = milliseconds;
    },
    setQuota: (login: string, resource: Resource, remaining: number, resetSeconds?: number) =>
      gateway.limits.setRemaining(actorFor(hub, login), resource, remaining, resetSeconds),
    async close() {
      await Promise.all(servers.map(stop));
      if (!dir) await rm(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

async function listen(address: ListenOptions): Promise<Server> {
  // Closing idle connections would race with a client that is about to reuse one.
  const server = createServer({ keepAliveTimeout: 0 }).listen(address);
  await once(server, "listening");
  return server;
}

function stop(server: Server): Promise<unknown> {
  const closed = new Promise((done) => server.close(done));
  server.closeAllConnections();
  return closed;
}
