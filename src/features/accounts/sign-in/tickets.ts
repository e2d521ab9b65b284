// A sign-in that takes several requests keeps its state in the browser, encrypted. So any node can take the next step,
// and a stranger who starts a sign-in writes nothing to the database.
import type { Store } from "../../../core/storage/index.ts";
import { MINUTE } from "../../../values/time.ts";

export const TICKET_LIFE = 15 * MINUTE;

/** `purpose` keeps a ticket of one kind from being used as another. */
export const ticketsFor = <Content>(purpose: string) => ({
  issue: ({ secrets }: Store, content: Content) =>
    secrets.seal(JSON.stringify({ purpose, expiresAt: Date.now() + TICKET_LIFE, content })),

  /** Undefined if the ticket has expired, or is not one of ours. */
  read({ secrets }: Store, ticket = ""): Content | undefined {
    try {
      const opened = JSON.parse(secrets.open(ticket));
      return opened.purpose === purpose && opened.expiresAt > Date.now() ? opened.content : undefined;
    } catch {
      return undefined;
    }
  },
});
