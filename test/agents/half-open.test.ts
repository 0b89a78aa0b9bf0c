import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { test } from "./machine.ts";

test("a run ends although a host that it talked to never hangs up", async ({ machine }) => {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {}).write("hello");
    onTestFinished(() => void socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const client = `require("net").connect(${port}, "127.0.0.1").on("data", () => process.exit(7))`;

  const { exitCode } = await machine.shell(`node -e '${client}'`, {
    config: { sandbox: { allowDomains: [`127.0.0.1:${port}`] } },
  });

  expect(exitCode).toBe(7);
});
