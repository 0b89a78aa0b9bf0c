import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { writeFiles } from "../../test/world/agents.ts";
import { BIN } from "../../test/world/machine.ts";
import { renderSample, sample, time } from "../measure.ts";

const CHECKS = ["lint", "types", "test"].map((name) => ({ name, run: `sleep 0.2 # ${name}` }));

/** What `check` adds to three steps of 0.2 s, and what is left of them when their passes are reused. */
export async function checkPlan(report, { full }) {
  const count = full ? 50_000 : 2000;
  report.heading(`check: three steps in a repository of ${count} files`);
  const home = mkdtempSync(join(tmpdir(), "repo-ai-bench-"));
  const cwd = join(home, "project");
  const run = execa({ cwd, env: { PATH: process.env.PATH, HOME: home }, extendEnv: false });
  try {
    const files = Array.from({ length: count }, (_, n) => [`src/${n % 200}/${n}.js`, `// ${n}\n`]);
    writeFiles(cwd, { ...Object.fromEntries(files), ".repo-ai.json": JSON.stringify({ checks: CHECKS }) });
    await run`git init`;
    await run`git add .`;
    await run`git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -m start`;
    const ways = {
      "the bare commands": async () => {
        for (const step of CHECKS) await run("sh", ["-c", step.run]);
      },
      "check --fresh": () => run(process.execPath, [BIN, "check", "--fresh", "--changed", "HEAD"]),
      "check, reusing": () => run(process.execPath, [BIN, "check", "--changed", "HEAD"]),
    };
    for (const [name, way] of Object.entries(ways))
      report.note(name, renderSample(await sample(full ? 9 : 3, () => time(way))));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
