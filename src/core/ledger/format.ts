import type { Ledger } from "../model/ledger.ts";

export const NEWEST_FORMAT = 2;

const KEYS_OF_2 =
  "route|step|scope|handoff|retouched|stepOrders|reviewers|touches|evidence|contest|compared|workspace|attempt|lineup|reckoned";
const REASONS_OF_2 =
  "step-[a-z]+|to-(step|attempt|pick)|attempt[a-z]+(-unclear)?|publishing|completed|no-components|ro[a-z]+-unknown";
/** Quotes inside a text are escaped, so only the document's own keys can match. */
const USES_2 = new RegExp(`"(${KEYS_OF_2})":|"reason":"(${REASONS_OF_2})"`);

/**
 * The oldest format that holds it. A loop takes a field that it does not know for damage, and advises deleting the
 * ledger, unless the number tells it to upgrade.
 */
export function formatOf(ledger: Ledger): Ledger["version"] {
  return USES_2.test(JSON.stringify(ledger)) ? 2 : 1;
}
