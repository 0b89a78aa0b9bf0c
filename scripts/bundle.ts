import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin, transform } from "esbuild";
import { renderLicenceNotices } from "./licence-notices.ts";
import { writeIfChanged } from "./write-if-changed.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = join(ROOT, "dist");

const CLI = "src/cli/main.ts";

const ENTRY_POINTS = {
  action: "src/action/main.ts",
  "repo-ai": CLI,
  stage: "src/loop/stage/main.ts",
  supervisor: "src/agents/supervisor/main.ts",
};

const FOR_NODE = {
  absWorkingDir: ROOT,
  outdir: DIST,
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  // Bundled CommonJS libraries call require() for Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  write: false,
} satisfies BuildOptions;

/** Commander loads it for subcommands that are programs of their own, of which there are none. */
const WITHOUT_CHILD_PROCESS: Plugin = {
  name: "commander-without-child-process",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      importer.includes("/node_modules/commander/") ? { path, namespace: "unused" } : undefined,
    );
    onLoad({ filter: /./, namespace: "unused" }, () => ({ loader: "empty", contents: "" }));
  },
};

/** One chunk per command, so that each loads only what it needs. Every file lands directly in `dist/`. */
export async function bundle(): Promise<void> {
  const { outputFiles, metafile } = await build({
    ...FOR_NODE,
    entryPoints: ENTRY_POINTS,
    splitting: true,
    // Each finds helpers beside its own files.
    external: ["@anthropic-ai/sandbox-runtime", "playwright-core"],
    metafile: true,
  });
  const front = await bundleFront(metafile);
  const files = new Map([...outputFiles, ...front.outputFiles].map(({ path, text }) => [path, text]));
  for (const [path, text] of files) {
    const inputs = Object.keys(metafile.outputs[relative(ROOT, path)]?.inputs ?? {});
    writeIfChanged(path, inputs.some(isValidators) ? await minify(text) : text, 0o755);
  }

  const page = await bundlePage();
  for (const file of page.outputFiles) writeIfChanged(file.path, file.text);

  const outputs = Object.values({ ...metafile.outputs, ...page.metafile.outputs });
  const shipped = outputs.flatMap(({ inputs }) => Object.keys(inputs));
  // Ajv is not imported, but wrote the validators.
  const notices = renderLicenceNotices(ROOT, [...shipped, "node_modules/ajv"]);
  writeIfChanged(join(DIST, "THIRD-PARTY-LICENSES.txt"), notices);
}

/**
 * Every command begins by reading its command line, so that much is one small file, which takes the place of the
 * entry and its chunks. It has its own copy of what it shares with the commands, so it can share no state with them.
 */
function bundleFront({ outputs }: Metafile) {
  const chunks = new Map(
    Object.entries(outputs).map(([path, { entryPoint }]) => [entryPoint, basename(path)]),
  );
  const toChunks: Plugin = {
    name: "commands-in-their-chunks",
    setup({ onResolve }) {
      onResolve({ filter: /^\./ }, ({ kind, resolveDir, path }) =>
        kind === "dynamic-import"
          ? { path: `./${chunks.get(relative(ROOT, resolve(resolveDir, path)))}`, external: true }
          : undefined,
      );
    },
  };
  return build({
    ...FOR_NODE,
    entryPoints: { "repo-ai": CLI },
    plugins: [toChunks, WITHOUT_CHILD_PROCESS],
    minifyWhitespace: true,
    // It has no import statement, so tools that guess a file's format would take it for CommonJS.
    footer: { js: "export {};" },
    lineLimit: 120,
  });
}

/** Laid out for reading, they would be half of all the code that a command has to parse. */
function isValidators(input: string): boolean {
  return input.endsWith("validators.generated.js");
}

async function minify(text: string): Promise<string> {
  return (await transform(text, { minify: true, format: "esm", lineLimit: 120 })).code;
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
