import type { RouteStatus, StepState } from "../../../core/model/route.ts";

const LOOKS: Partial<Record<StepState, string>> = {
  done: "ready",
  running: "working",
  waiting: "review",
  blocked: "blocked",
};

export function Route({ name, steps }: RouteStatus) {
  return (
    <div>
      <h3>
        Route <small>{name}</small>
      </h3>
      <ol class="route">
        {steps.map(({ id, state, what, by }) => (
          <li key={id} class={LOOKS[state]}>
            <b>{id}</b>
            <small>
              {what}: {state}
              {by && ` by ${by}`}
            </small>
          </li>
        ))}
      </ol>
    </div>
  );
}
