import { shareSlots } from "../../core/sharing/slots.ts";
import { SECOND } from "../../core/time.ts";

/** How long a free slot waits for the loop whose turn it is. One that hangs asks again when it recovers. */
const OFFER_LIFE = 15 * SECOND;

export interface Sitter {
  running(): number;
  wake(): void;
}

interface Seat {
  reserved: number;
  wanted: number;
  servedAt: number;
  offer?: NodeJS.Timeout;
}

/** Shares a workforce's slots between loops. Nothing is claimed without a slot, so no claim waits in a queue. */
export class Seats {
  readonly #slots: () => number;
  readonly #seats = new Map<Sitter, Seat>();

  constructor(slots: () => number) {
    this.#slots = slots;
  }

  reserve(sitter: Sitter, wanted: number): number {
    const seat = this.#ask(sitter, wanted);
    seat.reserved = this.#shares().get(sitter) ?? 0;
    seat.wanted -= seat.reserved;
    if (seat.reserved > 0) seat.servedAt = performance.now();
    return seat.reserved;
  }

  settle(sitter: Sitter, wanted: number): void {
    this.#ask(sitter, wanted);
    this.offer();
  }

  leave(sitter: Sitter): void {
    this.settle(sitter, 0);
    this.#seats.delete(sitter);
  }

  /** Wakes the loops that a free slot would go to. */
  offer(): void {
    for (const [sitter, share] of this.#shares()) {
      const seat = this.#seats.get(sitter);
      if (share === 0 || !seat || seat.offer) continue;
      seat.offer = setTimeout(() => {
        Object.assign(seat, { wanted: 0, offer: undefined });
        this.offer();
      }, OFFER_LIFE).unref();
      sitter.wake();
    }
  }

  #ask(sitter: Sitter, wanted: number): Seat {
    const { offer, servedAt = 0 } = this.#seats.get(sitter) ?? {};
    clearTimeout(offer);
    const seat = { reserved: 0, wanted, servedAt };
    this.#seats.set(sitter, seat);
    return seat;
  }

  #shares(): Map<Sitter, number> {
    const seats = [...this.#seats].sort(([, a], [, b]) => a.servedAt - b.servedAt);
    const shares = shareSlots(
      this.#slots(),
      seats.map(([sitter, { reserved, wanted }]) => ({ held: sitter.running() + reserved, wanted })),
    );
    return new Map(seats.map(([sitter], index) => [sitter, shares[index] ?? 0]));
  }
}
