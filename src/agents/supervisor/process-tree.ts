import { setTimeout as delay } from "node:timers/promises";
import { type ProcessEntry, readProcessTable } from "./process-table.ts";

const KILL_ROUNDS = 100;
const ROUND_MS = 10;

/**
 * A program and all that it started. A process belongs by its group, by the marker variable that it
 * inherited (a daemon leaves the group), or by descent from one that belongs. Names play no part.
 */
export class ProcessTree {
  readonly #leader: number;
  readonly #marker: string;
  /** Members stay members when their parent dies. */
  readonly #known = new Map<number, string>();

  constructor(leader: number, marker: string) {
    this.#leader = leader;
    this.#marker = marker;
  }

  /** Spares the sandbox's own processes, which are unmarked: their end would kill the program at once. */
  signal(signal: NodeJS.Signals): boolean {
    const marked = this.#readMembers().filter((member) => member.marked);
    for (const { pid } of marked) send(pid, signal);
    return marked.length > 0;
  }

  /** Repeats, because a member may fork between the reading and the signal. */
  async kill(): Promise<void> {
    for (let round = 0; round < KILL_ROUNDS; round++) {
      const members = this.#readMembers();
      if (members.length === 0) return;
      for (const { pid } of members) send(pid, "SIGKILL");
      await delay(ROUND_MS);
    }
  }

  #readMembers(): ProcessEntry[] {
    const table = readProcessTable(this.#marker);
    const members = new Set(
      table.filter(({ pid, group, started, marked }) => {
        return marked || group === this.#leader || this.#known.get(pid) === started;
      }),
    );
    // A set's iterator also visits what is added on the way.
    for (const { pid, started } of members) {
      this.#known.set(pid, started);
      for (const entry of table) if (entry.parent === pid) members.add(entry);
    }
    return [...members];
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
