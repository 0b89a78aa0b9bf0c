import { useEffect, useState } from "preact/hooks";
import type { Failure } from "../wire.ts";

const TOKEN = "repo-ai token";

export interface Reading<Value> {
  value?: Value;
  failure?: Failure;
}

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

const asJson = (response: Response) => response.json();

/** Reads again when `revision` changes, and keeps the last value meanwhile. */
export function useRead<Value>(
  path: string,
  revision?: unknown,
  decode: (response: Response) => Promise<Value> = asJson,
): Reading<Value> {
  const [state, setState] = useState<Reading<Value> & { path?: string }>({});
  useEffect(() => {
    const leaving = new AbortController();
    request(path, { signal: leaving.signal })
      .then(async (response) => setState({ path, value: await decode(response) }))
      .catch((error) => leaving.signal.aborted || setState({ path, failure: failureOf(error) }));
    return () => leaving.abort();
  }, [path, revision, decode]);
  return state.path === path ? state : {};
}
