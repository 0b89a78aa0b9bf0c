import { useEffect, useState } from "preact/hooks";
import { MINUTE, SECOND } from "../../core/time.ts";
import type { Failure } from "../wire.ts";
import { failureOf, type Reading, request } from "./client.ts";

/** The server speaks every five seconds. A laptop that has slept can hold a dead connection for minutes. */
const LONGEST_SILENCE = 20 * SECOND;
const RETRY = 2 * SECOND;
/** All of a browser's tabs share six connections to one server, so a hidden tab only looks in. */
const HIDDEN_PAUSE = MINUTE;

type Fold<Message, Value> = (value: Value | undefined, message: Message) => Value;

/** Folds server-sent events into a value, which starts afresh with each connection. */
export function useStream<Message, Value>(path: string, fold: Fold<Message, Value>): Reading<Value> {
  const [state, setState] = useState<Reading<Value>>({});
  useEffect(() => {
    const leaving = new AbortController();
    (async () => {
      while (!leaving.signal.aborted) {
        const failure = await listen(path, fold, (value) => setState({ value }), leaving.signal);
        if (failure) setState(({ value }) => ({ value, failure }));
        if (failure?.code === "bad-token") return;
        await rest(document.hidden ? HIDDEN_PAUSE : RETRY);
      }
    })();
    return () => leaving.abort();
  }, [path, fold]);
  return state;
}

/** One connection. Resolves to why it ended, unless the tab was hidden. */
async function listen<Message, Value>(
  path: string,
  fold: Fold<Message, Value>,
  show: (value: Value) => void,
  leaving: AbortSignal,
): Promise<Failure | undefined> {
  const connection = new AbortController();
  const watch = () => setTimeout(() => connection.abort(), LONGEST_SILENCE);
  let watchdog = watch();
  let value: Value | undefined;
  try {
    const response = await request(path, { signal: AbortSignal.any([leaving, connection.signal]) });
    for await (const message of messagesOf<Message>(response)) {
      clearTimeout(watchdog);
      watchdog = watch();
      const next = fold(value, message);
      if (next !== value) show(next);
      value = next;
      if (document.hidden) return undefined;
    }
    throw new Error("The server ended the stream.");
  } catch (error) {
    return failureOf(error);
  } finally {
    clearTimeout(watchdog);
    connection.abort();
  }
}

/** Ends early when the tab is shown or hidden. */
function rest(delay: number): Promise<void> {
  return new Promise((resolve) => {
    const end = () => resolve(document.removeEventListener("visibilitychange", end));
    document.addEventListener("visibilitychange", end);
    setTimeout(end, delay);
  });
}

/** Each event is one line of JSON. `EventSource` could carry the token only in the address, and so into logs. */
async function* messagesOf<Message>({ body }: Response): AsyncGenerator<Message> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader?.read(); read?.value !== undefined; read = await reader?.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
  }
}
