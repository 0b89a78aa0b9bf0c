import { useEffect, useState } from "preact/hooks";
import { SECOND } from "../../core/time.ts";
import type { Failure } from "../wire.ts";

const TOKEN = "repo-ai token";
/** The server speaks every five seconds. A laptop that has slept can hold a dead connection for minutes. */
const LONGEST_SILENCE = 20 * SECOND;
const RETRY = 2 * SECOND;

const UNREACHABLE: Failure = {
  code: "unreachable",
  message: "The dashboard does not answer.",
  hint: "Check that `repo-ai dashboard` is running.",
};

/** Moves the token out of the address bar. Returns whether there was one. */
export function takeTokenFromLink(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  keepToken(token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/** Anything that a header cannot hold would make every request fail before it is sent. */
export function keepToken(token: string): void {
  localStorage.setItem(TOKEN, token.replace(/[^!-~]/g, ""));
}

export function failureOf(error: unknown): Failure {
  return (error instanceof Error && (error.cause as Failure | undefined)) || UNREACHABLE;
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = {
    Authorization: `Bearer ${localStorage.getItem(TOKEN) ?? ""}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(`api/${path}`, { ...init, headers });
  if (response.ok) return response;
  throw new Error(`Status ${response.status}`, { cause: (await response.json()).error });
}

export async function send<Reply>(method: "POST" | "DELETE", path: string, body?: object): Promise<Reply> {
  return (await request(path, { method, body: JSON.stringify(body) })).json();
}

/** Reads again when `revision` changes, and keeps the last value meanwhile. */
export function useRead<Value>(path: string, revision?: unknown): { value?: Value; failure?: Failure } {
  const [state, setState] = useState<{ path?: string; value?: Value; failure?: Failure }>({});
  useEffect(() => {
    const leaving = new AbortController();
    request(path, { signal: leaving.signal })
      .then(async (response) => setState({ path, value: await response.json() }))
      .catch((error) => leaving.signal.aborted || setState({ path, failure: failureOf(error) }));
    return () => leaving.abort();
  }, [path, revision]);
  return state.path === path ? state : {};
}

/**
 * Folds server-sent events into a value, which starts afresh with each connection. `EventSource` cannot send the
 * token as a header, and an address with the token in it would end up in logs.
 */
export function useStream<Message, Value>(
  path: string,
  fold: (value: Value | undefined, message: Message) => Value,
): { value?: Value; failure?: Failure } {
  const [state, setState] = useState<{ value?: Value; failure?: Failure }>({});
  useEffect(() => {
    let connection: AbortController;
    let timer: number | undefined;
    let left = false;
    const after = (delay: number, work: () => void) => {
      clearTimeout(timer);
      timer = setTimeout(work, delay);
    };
    async function connect() {
      connection = new AbortController();
      let value: Value | undefined;
      let failure = UNREACHABLE;
      try {
        after(LONGEST_SILENCE, () => connection.abort());
        for await (const message of messagesOf<Message>(await request(path, { signal: connection.signal }))) {
          after(LONGEST_SILENCE, () => connection.abort());
          const next = fold(value, message);
          if (next !== value) setState({ value: next });
          value = next;
        }
      } catch (error) {
        failure = failureOf(error);
      }
      if (left) return;
      setState((state) => ({ value: state.value, failure }));
      if (failure.code !== "bad-token") after(RETRY, connect);
    }
    connect();
    return () => {
      left = true;
      clearTimeout(timer);
      connection.abort();
    };
  }, [path, fold]);
  return state;
}

/** Each event is one line of JSON. */
async function* messagesOf<Message>({ body }: Response): AsyncGenerator<Message> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader?.read(); read?.value !== undefined; read = await reader?.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
  }
}
