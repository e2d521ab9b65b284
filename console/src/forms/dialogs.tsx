import { randomId } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import type { ReactNode } from "react";
import { InOwner, useOwner } from "../session/owner.tsx";
import { Form, type FormSpec } from "./Form.tsx";

/** Dialogs open above the page, and work in the owner of the page that opened them. */
export function useDialogs() {
  const owner = useOwner();
  function show(title: string, content: (close: () => void) => ReactNode, size = "lg") {
    const modalId = randomId();
    const children = <InOwner owner={owner}>{content(() => modals.close(modalId))}</InOwner>;
    modals.open({ modalId, title, size, children, closeOnClickOutside: false });
  }
  const form = (title: string, spec: FormSpec) =>
    show(title, (close) => <Form {...spec} close={close} />, spec.fields ? "lg" : "md");
  const confirm = (title: string, lead: ReactNode, action: string, submit: () => Promise<unknown>) =>
    form(title, { lead, action, submit, danger: true });
  return { show, form, confirm };
}
