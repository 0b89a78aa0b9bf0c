import { Board } from "../../core/board.ts";
import { LoopError } from "../../core/errors.ts";
import type { Snapshot } from "../../core/model/snapshot.ts";
import { explainRoute } from "../../core/routes/explain.ts";
import { oneLine } from "../../core/text.ts";
import { observe } from "../../loop/observe.ts";
import { openLoop } from "../../loop/open-loop.ts";
import type { Handler } from "../command.ts";
import { warn } from "../print.ts";
import { resolveIssue } from "../resolve-issue.ts";
import { renderTable } from "../view/figures.ts";

export const routeCommand: Handler = async ({ argument }) => {
  const loop = await openLoop({ warn });
  const number = await resolveIssue(loop, argument);
  const ask = (snapshot: Snapshot) => {
    const board = new Board(snapshot);
    const issue = board.issue(number, "candidates");
    return { explained: issue && explainRoute(board, issue), gaps: board.gaps() };
  };
  const { explained } = (await observe(loop, ask, { warn })).answer;
  if (!explained)
    throw new LoopError("no-such-issue", `#${number} could not be read as an issue.`, {
      hint: "Check the number. A pull request without an issue has no route.",
    });

  const { route, why, problem, started, steps, alternatives } = explained;
  const text = [
    problem
      ? `#${number} waits. ${oneLine(problem)}`
      : `#${number} ${started ? "is on" : "takes"} the route ${route}: ${why}.`,
    renderTable(steps.map(({ id, state, what }, index) => [`${index + 1}. ${id}`, state, what])),
    "For another, add its label before the work starts or while it is stopped:",
    renderTable(
      alternatives.map(({ label, rule, fits, description }) => [
        label,
        fits ? `${rule} (fits too)` : rule,
        oneLine(description),
      ]),
    ),
  ];
  return { json: explained, text: text.filter(Boolean).join("\n\n") };
};
