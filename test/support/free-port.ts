import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** For a program that cannot choose a port itself, or whose port must be known before it starts. */
export async function freePort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return String(port);
}
