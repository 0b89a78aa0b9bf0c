/** Evidence is kept in the ledger, which has to stay small. Texts are in characters. */
export const EVIDENCE_LIMITS = {
  checks: 40,
  shots: 6,
  steps: 10,
  pictures: 12,
  notes: 6,
  text: 200,
  note: 400,
  imageBytes: 2 * 1024 * 1024,
} as const;
