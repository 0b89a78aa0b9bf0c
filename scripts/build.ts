import { rmSync } from "node:fs";
import { bundle, DIST } from "./bundle.ts";
import { compileRoutes } from "./compile-routes.ts";
import { compileValidators } from "./compile-validators.ts";

// Only a package is built clean. A loop that is running from this checkout may yet load an older chunk.
if (process.argv.includes("--clean")) rmSync(DIST, { recursive: true, force: true });
compileValidators();
await compileRoutes();
await bundle();
