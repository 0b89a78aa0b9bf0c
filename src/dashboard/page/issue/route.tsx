import type { RouteStatus, StepState, StepStatus } from "../../../core/model/route.ts";
import { REASONS } from "../../../core/reasons.ts";
import type { ItemView } from "../../wire.ts";
import { OrderButton } from "../orders.tsx";
import type { PageVerb } from "../verbs.ts";

const LOOKS: Partial<Record<StepState, string>> = {
  done: "ready",
  running: "working",
  waiting: "review",
  blocked: "blocked",
};

const NOW: PageVerb[] = ["step-retry", "step-skip", "step-complete", "step-reassign", "step-block"];

/** Only leaves out buttons that would be clutter. The loop decides what is allowed. */
const VERBS: Record<StepState, PageVerb[]> = {
  done: ["step-reopen"],
  skipped: ["step-reopen"],
  running: NOW,
  waiting: NOW,
  blocked: NOW,
  pending: ["step-skip", "step-reassign", "step-block"],
};

interface Subject {
  repository: string;
  item: ItemView;
}

export function Route({ name, steps, ...subject }: RouteStatus & Subject) {
  return (
    <div>
      <h3>
        Route <small>{name}</small>
      </h3>
      <ol class="route">
        {steps.map((step, index) => (
          <Step key={index} step={step} {...subject} />
        ))}
      </ol>
    </div>
  );
}

function Step({ step, ...subject }: Subject & { step: StepStatus }) {
  const { id, state, what, by, parts } = step;
  const verbs = verbsFor(step, subject.item);
  return (
    <li class={LOOKS[state]}>
      <b>{id}</b>
      <small>
        {what !== id && `${what}: `}
        {state}
        {by && ` by ${by}`}
      </small>
      {verbs.length > 0 && (
        <details>
          <summary aria-label={`Steer ${id}`}>Steer</summary>
          <div class="row">
            {verbs.map((verb) => (
              <OrderButton key={verb} verb={verb} step={id} {...subject} />
            ))}
          </div>
        </details>
      )}
      {parts && (
        <ul class="parts">
          {parts.map((part) => (
            <Step key={part.id} step={part} {...subject} />
          ))}
        </ul>
      )}
    </li>
  );
}

function verbsFor({ id, state }: StepStatus, { pull, reason }: ItemView): PageVerb[] {
  const isPast = pull !== undefined || REASONS[reason].column === "done";
  return isPast || id === "review" || id === "merge" ? [] : VERBS[state];
}
