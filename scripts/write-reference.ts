import { fileURLToPath } from "node:url";
import { describeProgram } from "../src/cli/reference/describe.ts";
import { renderReference } from "../src/cli/reference/markdown.ts";
import { renderConfigReference } from "./config-reference.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const page = (name: string) => fileURLToPath(new URL(`../docs/${name}`, import.meta.url));

writeIfChanged(page("cli.md"), renderReference(describeProgram()));
writeIfChanged(page("config-keys.md"), renderConfigReference());
