import { readFile, readlink, realpath } from "node:fs/promises";
import { SECOND } from "../../core/time.ts";
import { ifPresent, listFolder } from "../../git/files.ts";

/** A process whose working folder is in a workspace, or a server that runs from its files or in its sandbox. */
export interface Resident {
  pid: number;
  command: string;
  /** The TCP ports on which it listens. */
  ports: number[];
  /** It is in a network namespace of its own, so its ports cannot be reached from outside. */
  sandboxed: boolean;
}

const LISTENING = "0A";

export async function listResidents(path: string): Promise<Resident[]> {
  const folder = await ifPresent(realpath(path));
  if (!folder) return [];
  const isInside = (cwd: string) => `${cwd}/`.startsWith(`${folder}/`);
  const residents = await (process.platform === "linux" ? readProc(isInside) : askLsof(isInside));
  // The sandbox's own bridges to its proxy are socat's, and of no interest to anyone.
  return residents.filter(
    ({ pid, command, sandboxed }) => pid !== process.pid && !(sandboxed && command === "socat"),
  );
}

// Each is empty for a process that has just ended, or that is someone else's.
const linkOf = (path: string) => readlink(`/proc/${path}`).catch(() => "");
const textOf = (path: string) => readFile(`/proc/${path}`, "utf8").catch(() => "");

async function readProc(isInside: (cwd: string) => boolean): Promise<Resident[]> {
  const pids = (await listFolder("/proc")).filter((name) => /^\d+$/.test(name));
  const processes = await Promise.all(
    pids.map(async (pid) => {
      const [cwd, network, argv] = await Promise.all([
        linkOf(`${pid}/cwd`),
        linkOf(`${pid}/ns/net`),
        textOf(`${pid}/cmdline`),
      ]);
      return { pid, network, works: isInside(cwd), named: argv.split(/[\0=]/).some(isInside) };
    }),
  );
  const ownNetwork = await linkOf("self/ns/net");
  const sandboxes = new Set(
    processes.filter((one) => one.works && one.network !== ownNetwork).map((one) => one.network),
  );
  const found = processes
    .filter(({ works, named, network }) => works || named || (network && sandboxes.has(network)))
    .map(async ({ pid, works, network }) => {
      const resident = { ...(await readResident(pid)), sandboxed: network !== ownNetwork };
      return works || resident.ports.length > 0 ? [resident] : [];
    });
  return (await Promise.all(found)).flat();
}

/** A process's own `net` folder has the sockets of its namespace, which the machine's table leaves out. */
async function readResident(pid: string): Promise<Omit<Resident, "sandboxed">> {
  const descriptors = await listFolder(`/proc/${pid}/fd`).catch(() => []);
  const [open, tables, command] = await Promise.all([
    Promise.all(descriptors.map((descriptor) => linkOf(`${pid}/fd/${descriptor}`))),
    Promise.all([textOf(`${pid}/net/tcp`), textOf(`${pid}/net/tcp6`)]),
    textOf(`${pid}/comm`),
  ]);
  const ports = tables
    .flatMap((table) => table.split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells[3] === LISTENING && open.includes(`socket:[${cells[9]}]`))
    .map(([, address = ""]) => Number.parseInt(address.slice(-4), 16));
  return { pid: Number(pid), command: command.trim(), ports: [...new Set(ports)] };
}

async function askLsof(isInside: (cwd: string) => boolean): Promise<Resident[]> {
  const [folders, sockets] = await Promise.all([lsof(["-d", "cwd"]), lsof(["-iTCP", "-sTCP:LISTEN"])]);
  return folders
    .filter(({ names }) => names.some(isInside))
    .map(({ pid, command }) => {
      const addresses = sockets.find((one) => one.pid === pid)?.names ?? [];
      const ports = addresses.map((address) => Number(address.split(":").at(-1)));
      return { pid, command, ports: [...new Set(ports)], sandboxed: false };
    });
}

/** With `-F`, each line is one field, named by its first letter, and `p` begins a process. */
async function lsof(selection: string[]) {
  const options = { cwd: "/", reject: false, timeout: 20 * SECOND };
  const { execa } = await import("execa");
  const { stdout = "" } = await execa("/usr/sbin/lsof", ["-nPw", "-Fpcn", ...selection], options);
  return stdout
    .split(/^p/m)
    .slice(1)
    .map((block) => ({
      pid: Number.parseInt(block, 10),
      command: /^c(.*)/m.exec(block)?.[1] ?? "",
      names: [...block.matchAll(/^n(.*)/gm)].map(([, name = ""]) => name),
    }));
}
