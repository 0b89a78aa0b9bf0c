import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startLocalGitHub } from "../test/local-github/start.ts";
import { startMachine } from "../test/world/machine.ts";

export const LATENCY = 100;

/** Changes one file or passes the review, at once. An issue about docs gets a docs change. */
export const INSTANT_AGENT = `task=$(cat)
case "$task" in
  *'"role":"review'*) echo '{"verdict":"pass","summary":"Fine.","usage":{"usd":0.01}}'; exit ;;
  *'"title":"Document'*) file=docs/$(basename "$PWD").md ;;
  *) file=src/$(basename "$PWD").js ;;
esac
mkdir -p docs src && echo "// done" > "$file"
echo '{"outcome":"done","summary":"Done.","usage":{"usd":0.01}}'
`;

/** Runs `work` with a local GitHub and a clone of its repository, and clears both away. Latency starts at zero. */
export async function onStage(repository, work) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "repo-ai-bench-")));
  const socketPath = join(folder, "github.sock");
  const github = await startLocalGitHub({ ...repository, socketPath });
  const machine = await startMachine(join(folder, "home"), github, {});
  writeFileSync(join(machine.root, "agent.sh"), INSTANT_AGENT);

  /** The built CLI, which must succeed. */
  const cli = async (args, options) => {
    const { exitCode, stdout, stderr } = await machine.cli(args, options);
    if (exitCode !== 0) throw new Error(`repo-ai ${args.join(" ")} failed: ${stderr}`);
    return { stdout, stderr };
  };
  try {
    const instantEngine = { kind: "command", command: ["sh", "agent.sh"] };
    const result = await work({ github, machine, cli, folder, socketPath, instantEngine });
    if (github.problems.length > 0) throw new Error(`The local GitHub objected: ${github.problems[0]}`);
    return result;
  } finally {
    await machine.close();
    await github.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs `work` beside `repo-ai run`, and fails if the loop ends first. */
export async function besideLoop({ machine }, flags, work) {
  const loop = machine.cli(["run", ...flags]);
  const died = loop.then(({ stderr }) => Promise.reject(new Error(`The loop ended: ${stderr}`)));
  try {
    return await Promise.race([work(loop), died]);
  } finally {
    loop.kill("SIGINT");
    await died.catch(() => {});
  }
}
