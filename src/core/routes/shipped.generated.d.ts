import type { Catalogue } from "../model/route.ts";

/** Compiled from `routes/` and `skills/` by `npm run build`. */
export const SHIPPED: Catalogue;
