import { LoopError } from "../../core/errors.ts";
import type { CheckStep } from "../../core/model/checks.ts";
import type { TaskStopReason } from "../../core/model/ledger.ts";
import type { Attempt } from "../task/attempt.ts";
import { type CommandFailure, renderFailure } from "../task/command-failure.ts";
import { countFailures, failsTheSameWay } from "../task/failure-output.ts";
import { couldNotRun, isOutage, shareObstacle } from "../task/obstacle.ts";

/** A step ran and failed, as it does on the base. */
export interface Caveat {
  sentence: string;
  excerpt: string;
}

/** Why work cannot be committed. `full` is for the agent, `brief` for a person. */
export interface Fault {
  state: "faulty";
  reason: TaskStopReason;
  full: string;
  brief: string;
  /** It is not the work's, so no agent can mend it. */
  final?: boolean;
  step?: CheckStep;
}

/** Only a check that really ran is excused by a base that fails too. One that cannot run fails alike anywhere. */
export async function judgeFailure(
  attempt: Attempt,
  failure: CommandFailure,
  onBase: CommandFailure | undefined,
): Promise<Fault | Caveat> {
  const { full, brief, excerpt } = await renderFailure(attempt, failure);
  const { base } = attempt.task;
  if (
    onBase?.command !== failure.command ||
    !(failAlike(failure, onBase) || shareObstacle(failure, onBase))
  ) {
    return { state: "faulty", reason: "check-failed", full, brief };
  }
  const installs = failure.purpose === "install";
  if (installs && isOutage(failure)) {
    throw new LoopError("install-failed", brief, { hint: "The work is kept.", temporary: true });
  }
  if (!installs && !couldNotRun(failure) && !couldNotRun(onBase)) {
    return {
      sentence: `\`${failure.command}\` fails here, and fails in the same way on \`${base}\`.`,
      excerpt,
    };
  }
  const lead = `It cannot run on \`${base}\` either, so the work has not been checked.`;
  return {
    state: "faulty",
    reason: installs ? "install-failed" : "check-cannot-run",
    full: `${full}\n\n${lead} Unless the project fails to declare a dependency, change nothing: a person will see to it.`,
    brief: `${brief}\n\n${lead}`,
    final: true,
  };
}

function failAlike(failure: CommandFailure, onBase: CommandFailure): boolean {
  // Mocha, for one, exits with the number of failures.
  const codesCount = [failure, onBase].every(({ exitCode, output }) => exitCode === countFailures(output));
  return (
    (failure.exitCode === onBase.exitCode || codesCount) && failsTheSameWay(failure.output, onBase.output)
  );
}
