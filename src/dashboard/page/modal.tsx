import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  class: string;
  label: string;
  onClose(): void;
  children: ComponentChildren;
}

/** The browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function Modal({ label, onClose, children, ...rest }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const cancel = (event: Event) => {
    event.preventDefault();
    onClose();
  };
  return (
    <dialog ref={dialog} aria-label={label} onCancel={cancel} {...rest}>
      {children}
    </dialog>
  );
}
