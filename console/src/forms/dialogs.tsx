import { Alert, Button, Group, Stack } from "@mantine/core";
import { randomId, useWindowEvent } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { type FocusEvent, type ReactNode, useState } from "react";
import { refreshSession } from "../api/query-client.ts";
import { InOwner, type Membership, useOwner } from "../session/owner.tsx";
import { useSession } from "../session/session.tsx";
import { Form, type FormSpec } from "./Form.tsx";
import { valuesOf } from "./field.ts";

/**
 * A moment after a dialog opens, Mantine focuses the element that is marked `data-autofocus`. On a slow machine the
 * user may have chosen another field by then, so the mark follows the focus.
 */
function keepFocusHere({ currentTarget, target }: FocusEvent<HTMLElement>) {
  for (const marked of currentTarget.querySelectorAll("[data-autofocus]")) marked.removeAttribute("data-autofocus");
  target.setAttribute("data-autofocus", "true");
}

/** It is drawn again when the session changes, and so learns of new types and rights. */
function Content({ owner, children }: { owner: Membership; children(): ReactNode }) {
  const current = useSession().owners.find(({ id }) => id === owner.id) ?? owner;
  return (
    <div onFocusCapture={keepFocusHere}>
      <InOwner owner={current}>{children()}</InOwner>
    </div>
  );
}

/** Escape asks before it closes. */
function ShownOnce({ close, children }: { close(): void; children: ReactNode }) {
  const [isAsking, setAsking] = useState(false);
  useWindowEvent("keydown", ({ key }) => key === "Escape" && setAsking((asked) => !asked));
  return (
    <Stack>
      {children}
      {isAsking && (
        <Alert color="yellow" title="Close without copying it?">
          It cannot be shown again.
          <Group gap="xs" mt="xs">
            <Button size="xs" variant="default" onClick={() => setAsking(false)}>
              Keep it open
            </Button>
            <Button size="xs" variant="default" onClick={close}>
              Close it
            </Button>
          </Group>
        </Alert>
      )}
    </Stack>
  );
}

/** The dialogs that are open, by title. A double click must not open a second one behind the first. */
const opened = new Map<string, { modalId: string; staysOpen: boolean; page: string }>();

/** The browser knows of a new page before React has drawn it, and a dialog may be opened in between. */
const currentPage = () => `${history.state?.key} ${location.href}`;

/** A dialog belongs to the page that opened it. One that shows a secret stays, since that cannot be had again. */
export function closeDialogsOfPage(): void {
  for (const { modalId, staysOpen, page } of opened.values()) {
    if (!staysOpen && page !== currentPage()) modals.close(modalId);
  }
}

/** Two rows may share a dialog's title, and are told apart by what the form starts with. */
function startOf({ fields = [], stored, initial = {} }: FormSpec): string {
  const start = stored ?? initial;
  return JSON.stringify(valuesOf(typeof fields === "function" ? fields(start) : fields, start));
}

type Contents = (close: () => void) => ReactNode;

/** Dialogs open above the page, and work in the owner of the page that opened them. */
export function useDialogs() {
  const owner = useOwner();
  function open(title: string, content: Contents, size: string, staysOpen: boolean) {
    const modalId = randomId();
    const twin = opened.get(title);
    if (twin && !twin.staysOpen) modals.close(twin.modalId);
    opened.set(title, { modalId, staysOpen, page: currentPage() });
    void refreshSession();
    modals.open({
      modalId,
      title,
      size,
      children: (
        <Content key={modalId} owner={owner}>
          {() => content(() => modals.close(modalId))}
        </Content>
      ),
      closeOnClickOutside: false,
      closeOnEscape: !staysOpen,
      withCloseButton: !staysOpen,
      onClose: () => opened.get(title)?.modalId === modalId && opened.delete(title),
    });
  }
  const show = (title: string, content: Contents, size = "lg") => open(title, content, size, false);
  /** For a key or a password that is shown only once. The content needs a button that closes it. */
  const showOnce = (title: string, content: Contents, size = "lg") =>
    open(title, (close) => <ShownOnce close={close}>{content(close)}</ShownOnce>, size, true);
  /**
   * What is typed is kept until it is saved or cancelled. Give a `draftId` if the form starts differently each time,
   * or if neither its title nor what it starts with tells one row of a page from another.
   */
  function form(title: string, { draftId, ...spec }: FormSpec & { draftId?: string }) {
    const draftName = { id: `${owner.id} ${title} ${draftId ?? startOf(spec)}`, dialog: title };
    show(title, (close) => <Form {...spec} draftName={draftName} close={close} />, spec.fields ? "lg" : "md");
  }
  const confirm = (
    title: string,
    lead: ReactNode,
    action: string,
    submit: () => Promise<unknown>,
    review?: FormSpec["review"],
  ) => form(title, { lead, action, submit, review, danger: true });
  return { show, showOnce, form, confirm };
}
