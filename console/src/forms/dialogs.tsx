import { randomId } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import type { FocusEvent, ReactNode } from "react";
import { InOwner, useOwner } from "../session/owner.tsx";
import { Form, type FormSpec } from "./Form.tsx";

/**
 * A moment after a dialog opens, Mantine focuses the element that is marked `data-autofocus`. On a slow machine the
 * user may have chosen another field by then, so the mark follows the focus.
 */
function keepFocusHere({ currentTarget, target }: FocusEvent<HTMLElement>) {
  for (const marked of currentTarget.querySelectorAll("[data-autofocus]")) marked.removeAttribute("data-autofocus");
  target.setAttribute("data-autofocus", "true");
}

/** Dialogs open above the page, and work in the owner of the page that opened them. */
export function useDialogs() {
  const owner = useOwner();
  function show(title: string, content: (close: () => void) => ReactNode, size = "lg") {
    const modalId = randomId();
    const children = (
      <div onFocusCapture={keepFocusHere}>
        <InOwner owner={owner}>{content(() => modals.close(modalId))}</InOwner>
      </div>
    );
    modals.open({ modalId, title, size, children, closeOnClickOutside: false });
  }
  const form = (title: string, spec: FormSpec) =>
    show(title, (close) => <Form {...spec} close={close} />, spec.fields ? "lg" : "md");
  const confirm = (
    title: string,
    lead: ReactNode,
    action: string,
    submit: () => Promise<unknown>,
    review?: FormSpec["review"],
  ) => form(title, { lead, action, submit, review, danger: true });
  return { show, form, confirm };
}
