import { type ComponentChildren, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Response } from "../../core/steering/order.ts";
import type { ItemView } from "../wire.ts";
import { send } from "./client.ts";
import { Modal } from "./modal.tsx";
import { Problem, Prose } from "./notices.tsx";
import { useSubmit } from "./submit.ts";
import { ENGINE, type Field, formOf, type PageVerb } from "./verbs.ts";

/** Without an item, it is about the whole repository. */
interface Intent {
  verb: PageVerb;
  repository: string;
  item?: ItemView;
  step?: string;
}

const Ask = createContext<(intent: Intent) => void>(() => {});

/** The dialog lives above the views, because an order often takes its own button off the page. */
export function Orders({ children }: { children: ComponentChildren }) {
  const [intent, setIntent] = useState<Intent>();
  return (
    <Ask.Provider value={setIntent}>
      {children}
      {intent && <OrderDialog {...intent} onClose={() => setIntent(undefined)} />}
    </Ask.Provider>
  );
}

export function OrderButton({ class: look, ...intent }: Intent & { class?: string }) {
  const ask = useContext(Ask);
  return (
    <button type="button" class={look} onClick={() => ask(intent)}>
      {labelOf(intent)}
    </button>
  );
}

function labelOf({ verb, item }: Intent): string {
  return verb === "message" && item?.reason === "question" ? "Answer" : formOf(verb).label;
}

function OrderDialog({ onClose, ...intent }: Intent & { onClose(): void }) {
  const { verb, repository, item, step } = intent;
  const { does, fields: own = [] } = formOf(verb);
  const fields = item ? own : [ENGINE, ...own];
  const [response, setResponse] = useState<Response>();
  const { busy, failure, onSubmit } = useSubmit(async (data) => {
    const given = fields.map(({ name, kind }) => [name, kind === "choice" ? data.has(name) : data.get(name)]);
    setResponse(undefined);
    const order = { verb, number: item?.number, step, ...Object.fromEntries(given) };
    setResponse(await send("POST", `repositories/${repository}/orders`, order));
  });
  const over = response && response.state !== "refused";
  const title = `${labelOf(intent)} ${step ? `${step} of ` : ""}${item ? `#${item.number}` : repository}`;
  return (
    <Modal class="ask" label={title} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <h2>{title}</h2>
        {item && <bdi class="title">{item.title}</bdi>}
        {!over && (
          <>
            {item?.need && <p class="quote">{item.need.evidence.join("\n")}</p>}
            <p class="soft">{does}</p>
            {fields.map((field) => (
              <Input key={field.name} {...field} />
            ))}
          </>
        )}
        <div role="status">{response && <Outcome {...response} />}</div>
        {failure && <Problem failure={failure} />}
        <div class="row">
          {/* One button throughout, so that it keeps the focus. */}
          <button
            type={over ? "button" : "submit"}
            class="primary"
            aria-disabled={busy}
            onClick={over ? onClose : undefined}
          >
            {over ? "Done" : busy ? "Working…" : labelOf(intent)}
          </button>
          {!over && (
            <button type="button" onClick={onClose}>
              {busy ? "Close" : "Cancel"}
            </button>
          )}
        </div>
      </form>
    </Modal>
  );
}

function Input({ name, label, kind, required, example }: Field) {
  if (kind === "choice")
    return (
      <label class="row">
        <input type="checkbox" name={name} /> {label}
      </label>
    );
  const Box = kind === "words" ? "textarea" : "input";
  return (
    <label class="field" for={name}>
      {label}
      <Box id={name} name={name} required={required} placeholder={example} />
    </label>
  );
}

function Outcome({ state, text, hint, checklist = [], conflicts = [] }: Response) {
  return (
    <div class={`notice ${state === "refused" ? "bad" : "good"}`}>
      <Prose text={text} /> <Prose text={hint} />
      <ul>
        {checklist.map(({ name, met, detail }) => (
          <li key={name}>
            {met ? "✓" : "✗"} {name}
            {detail && <Prose text={`: ${detail}`} />}
          </li>
        ))}
        {conflicts.map((path) => (
          <li key={path}>
            Conflict in <code>{path}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
