import { useState } from "preact/hooks";
import type { Failure } from "../wire.ts";
import { failureOf } from "./client.ts";

/** A form that is sent once at a time, and that keeps what was typed when it fails. */
export function useSubmit(work: (data: FormData, form: HTMLFormElement) => Promise<void>) {
  const [state, setState] = useState<{ busy?: boolean; failure?: Failure }>({});
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    if (state.busy) return;
    const form = event.target as HTMLFormElement;
    setState({ busy: true });
    work(new FormData(form), form).then(
      () => setState({}),
      (error) => setState({ failure: failureOf(error) }),
    );
  };
  return { ...state, onSubmit };
}
