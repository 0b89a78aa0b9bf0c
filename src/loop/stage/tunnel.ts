// A Linux sandbox has a network of its own, which nothing can dial into. So the stage dials out, and always
// keeps one spare connection open for the next visitor.
import { connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { listenOnLoopback } from "./app.ts";

/** Inside the sandbox. In HTTP the visitor speaks first. */
export function feedTunnel(tunnelPort: number, appPort: number): void {
  const spare = connect({ port: tunnelPort, host: "127.0.0.1", allowHalfOpen: true }).on("error", () => {});
  spare.once("readable", () => {
    if (spare.readableLength === 0) return;
    feedTunnel(tunnelPort, appPort);
    splice(spare, connect({ port: appPort, host: "localhost", allowHalfOpen: true }));
  });
}

/** Outside it. Visitors come to `port`, and the stage to `tunnelPort`. */
export async function openTunnel(wantedPort: number | undefined) {
  const open = new Set<Socket>();
  const visitors: Socket[] = [];
  const spares: Socket[] = [];
  const enqueue = (queue: Socket[], socket: Socket) => {
    queue.push(socket);
    const [visitor, spare] = [visitors[0], spares[0]];
    if (!visitor || !spare) return;
    for (const waiting of [visitors, spares]) waiting.shift();
    splice(visitor, spare);
  };
  const serve = (allowHalfOpen: boolean, accept: (socket: Socket) => void) =>
    createServer({ allowHalfOpen }, (socket) => {
      open.add(socket.on("error", () => {}).on("close", () => open.delete(socket)));
      accept(socket);
    });
  // A browser opens connections that it may never use, and those must not take the spare.
  const front = serve(true, (socket) =>
    socket.once("readable", () => (socket.readableLength > 0 ? enqueue(visitors, socket) : socket.destroy())),
  );
  // The sandbox does not finish closing while a spare stays half open.
  const back = serve(false, (socket) => enqueue(spares, socket));
  return {
    port: await listenOnLoopback(front, wantedPort),
    tunnelPort: await listenOnLoopback(back),
    close() {
      for (const server of [front, back]) server.close();
      for (const socket of open) socket.destroy();
    },
  };
}

function splice(one: Socket, other: Socket): void {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}
