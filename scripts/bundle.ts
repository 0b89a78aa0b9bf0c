import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { renderLicenceNotices } from "./licence-notices.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");

const ENTRY_POINTS = {
  action: "src/action/main.ts",
  "repo-ai": "src/cli/main.ts",
  stage: "src/loop/stage/main.ts",
  supervisor: "src/agents/supervisor/main.ts",
};

/** One chunk per command, so that each loads only what it needs. Every file lands directly in `dist/`. */
export async function bundle(): Promise<void> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: DIST,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    // Each finds helpers beside its own files.
    external: ["@anthropic-ai/sandbox-runtime", "playwright-core"],
    // Bundled CommonJS libraries call require() for Node's own modules.
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
    metafile: true,
    write: false,
  });
  for (const file of outputFiles) writeIfChanged(file.path, file.text, 0o755);

  const page = await bundlePage();
  for (const file of page.outputFiles) writeIfChanged(file.path, file.text);

  const outputs = Object.values({ ...metafile.outputs, ...page.metafile.outputs });
  const shipped = outputs.flatMap(({ inputs }) => Object.keys(inputs));
  // Ajv is not imported, but wrote the validators.
  const notices = renderLicenceNotices(ROOT, [...shipped, "node_modules/ajv"]);
  writeIfChanged(join(DIST, "THIRD-PARTY-LICENSES.txt"), notices);
}

function bundlePage() {
  return build({
    absWorkingDir: ROOT,
    entryPoints: ["main.tsx", "styles/all.css", "index.html", "icon.svg"].map((file) => ({
      in: `src/dashboard/page/${file}`,
      out: "page",
    })),
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: DIST,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    metafile: true,
    write: false,
  });
}
