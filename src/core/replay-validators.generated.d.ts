import type { Plan } from "./model/plan.ts";
import type { Snapshot } from "./model/snapshot.ts";
import type { Validator } from "./validators.generated.js";

export const isPlan: Validator<Plan>;
export const isSnapshot: Validator<Snapshot>;
