import { once } from "node:events";
import { createServer } from "node:net";
import { execa } from "execa";
import { expect } from "vitest";
import { needsProgram } from "../support/programs.ts";
import { test } from "../world/world.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return String(port);
}

function untilPrinted(child, text) {
  let printed = "";
  return new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      printed += chunk;
      if (printed.includes(text)) resolve(printed);
    });
    child.then(({ stderr }) => reject(new Error(stderr)));
  });
}

test("a task outlives an emptied Redis and a killed worker, and is published once", async ({
  world,
  skip,
  onTestFinished,
}) => {
  const program = needsProgram({ skip }, "redis-server", "Install redis-server.");
  const [redisPort, port] = await Promise.all([freePort(), freePort()]);
  const redis = execa(program, ["--bind", "127.0.0.1", "--port", redisPort, "--save", ""], {
    cwd: world.home,
    reject: false,
  });
  onTestFinished(() => void redis.kill("SIGKILL"));
  await untilPrinted(redis, "Ready to accept");
  const env = {
    REDIS_URL: `redis://127.0.0.1:${redisPort}`,
    REPO_AI_WORKER_SECRET: "made-up-for-this-test",
    REPO_AI_STALL_SECONDS: "6",
  };
  await untilPrinted(world.cli(["dashboard", "--port", port], { env }), "The dashboard is at");
  const startWorker = (id) =>
    world.cli(["worker", "--url", `http://127.0.0.1:${port}`, "--id", id, "--no-sandbox"], {
      cwd: world.home,
      env: { ...env, GH_TOKEN: undefined },
    });

  const hung = world.agents.hang("implement", ({ write }) => write({ "half.txt": "begun\n" }));
  const first = startWorker("first");
  const issue = world.ready();
  await hung.started;
  startWorker("second");
  await expect
    .poll(() => world.git("for-each-ref", "refs/ai-loop/saves"), { timeout: 45_000, interval: 500 })
    .not.toBe("");
  await execa("redis-cli", ["-h", "127.0.0.1", "-p", redisPort, "flushall"]);
  first.kill("SIGKILL");

  await world.until(() => world.pullsOf(issue).length > 0);
  await world.until(() => world.pullsOf(issue)[0].labels.includes("ai-ok-code"));
  expect(world.pullsOf(issue)).toHaveLength(1);
  expect(world.github.file("half.txt", world.pullsOf(issue)[0].headSha)).toContain("begun");
  expect(new Set(world.tasks("implement").map(({ id }) => id)).size).toBe(1);
}, 120_000);
