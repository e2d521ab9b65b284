export type RefusalKind =
  | "invalid"
  | "tooLarge"
  | "unsigned"
  | "roleTooLow"
  | "ownerOutOfReach"
  | "switchedOff"
  | "excluded"
  | "notFound"
  | "conflict"
  | "keyReused"
  | "tooOld"
  | "tooOften"
  | "unavailable";

/** A request that cannot be met, with a message written for the person who made it. */
export class Refusal extends Error {
  constructor(
    readonly kind: RefusalKind,
    message: string,
  ) {
    // A bad file causes a refusal for each line. Capturing their stacks would be slow, and nobody reads them.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** A refusal of a request of which nothing was done, so that the same request may be sent again after a wait. */
export class TryLater extends Refusal {
  constructor(
    kind: "tooOften" | "unavailable",
    message: string,
    readonly seconds: number,
  ) {
    super(kind, message);
  }
}

export const invalid = (message: string) => new Refusal("invalid", message);
export const notFound = (message: string) => new Refusal("notFound", message);

/** Runs `work` and hands back its refusal as a value. Any other error is a fault, and is thrown. */
export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
