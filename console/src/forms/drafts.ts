// What has been typed and not yet saved. It is kept in the tab's session storage, so that it survives a page that is
// loaded again, as happens on the way to an identity provider and back. Signing out clears that storage.
import { useState } from "react";
import type { Field, Values } from "./field.ts";

const [PREFIX, AUTHOR] = ["draft ", "drafts by"];

export interface DraftName {
  /** What tells this form from the others on its page. */
  id: string;
  /** The title of the dialog that holds it, if one does. */
  dialog?: string;
}

interface Draft {
  dialog?: string;
  values: Values;
}

const onThisPage = () => `${PREFIX}${location.pathname} `;
const storedKeys = (start: string) => Object.keys(sessionStorage).filter((key) => key.startsWith(start));
const read = (key: string): Draft | null => JSON.parse(sessionStorage.getItem(key) ?? "null");

/** Drops the drafts of anybody else who has used this tab. */
export function keepDraftsOf(userName: string): void {
  if (sessionStorage.getItem(AUTHOR) === userName) return;
  for (const key of storedKeys(PREFIX)) sessionStorage.removeItem(key);
  sessionStorage.setItem(AUTHOR, userName);
}

export const hasDraft = (id: string) => read(onThisPage() + id) !== null;

export const forgetDraft = (id: string) => sessionStorage.removeItem(onThisPage() + id);

/** The titles of this page's dialogs that were left with something typed in them. */
export const dialogsWithDrafts = () => [...new Set(storedKeys(onThisPage()).flatMap((key) => read(key)?.dialog ?? []))];

function write(key: string, draft: Draft): void {
  // An older draft must not come back in place of one that is too long to keep.
  sessionStorage.removeItem(key);
  try {
    if (Object.keys(draft.values).length > 0) sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // The storage is full. The form still holds the text.
  }
}

/** The values that the user has entered in a form. Without a name they are kept only while the form is shown. */
export function useDraft(name?: DraftName) {
  const [key] = useState(() => name && onThisPage() + name.id);
  const [restored] = useState(() => (key && read(key)?.values) || undefined);
  const [typed, setTyped] = useState<Values>(restored ?? {});
  const forget = () => key && sessionStorage.removeItem(key);
  return {
    typed,
    isRestored: restored !== undefined,
    enter(changes: Values, fields: readonly Field[] = []) {
      setTyped((old) => ({ ...old, ...changes }));
      const isSecret = (name: string) =>
        fields.some((field) => field.name === name && (field.secret || field.kind === "password"));
      const kept = Object.fromEntries(Object.entries(changes).filter(([name]) => !isSecret(name)));
      if (key) write(key, { dialog: name?.dialog, values: { ...read(key)?.values, ...kept } });
    },
    /** Drops the kept copy, and leaves the form as it is. */
    forget,
    clear() {
      forget();
      setTyped({});
    },
  };
}
