import { once } from "node:events";
import { createServer } from "node:http";
import { SUBJECTS, scriptOf, subjectEnvironment } from "../../test/agents/contract/subjects.ts";
import { renderSample, sample, time } from "../measure.ts";
import { onStage } from "../stage.ts";

/** Milliseconds for a new workspace whose agent runs one command and answers. */
async function timeTask({ machine, cli }, subject, name) {
  const { kind, model, shell, answer } = subject;
  const { handle } = scriptOf([
    { tools: [shell("echo hello > hello.txt")] },
    answer({ outcome: "done", summary: "Said hello." }),
  ]);
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const env = await subjectEnvironment(kind, machine.env.HOME, `http://127.0.0.1:${server.address().port}`);
    machine.configure({ engine: { kind, model } });
    return await time(async () => {
      const { stdout } = await cli(["workspace", "new", name, "--prompt", "Say hello."], { env });
      if (!stdout.includes("Said hello.")) throw new Error(`${kind} did not finish: ${stdout}`);
    });
  } finally {
    server.close().closeAllConnections();
  }
}

export function engines(report, { full }) {
  report.heading("a scripted task in a new workspace, sandbox included, with a model that answers at once");
  return onStage({}, async (stage) => {
    for (const subject of SUBJECTS) {
      const times = await sample(full ? 7 : 2, (index) =>
        timeTask(stage, subject, `${subject.kind}-${index}`),
      );
      report.note(subject.kind, renderSample(times));
    }
  });
}
