import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { Attempts } from "./attempts.ts";
import { ApiError, KEY_WAS_USED } from "./http.ts";
import { refreshAll } from "./query-client.ts";

interface Options<Result> {
  onSuccess?(result: Result): unknown;
  onError?(error: Error): unknown;
}

/** Two files are never the same input, though JSON cannot tell them apart. */
const identityOf = (input: unknown) => (input instanceof Blob ? input : JSON.stringify(input));

/**
 * A change that the user asks for. A second click while it is under way does nothing, and a try after a failure repeats
 * the first one's idempotency keys. Afterwards, whatever is on the screen is fetched again.
 */
export function useSubmit<Input = void, Result = unknown>(
  work: (input: Input) => Promise<Result>,
  options: Options<Result> = {},
) {
  // A second click may come before React has drawn the first, so these cannot be state.
  const underWay = useRef(new Set<unknown>());
  const failed = useRef<Attempts>(undefined);
  const mutation = useMutation({
    ...options,
    async mutationFn(input: Input) {
      const attempts = failed.current ?? new Attempts();
      failed.current = undefined;
      try {
        return await attempts.run(() => work(input));
      } catch (error) {
        // Once the user has been told that the first try got through, pressing again is a new action.
        if (!(error instanceof ApiError && error.status === KEY_WAS_USED)) failed.current = attempts;
        throw error;
      }
    },
    onSettled(_result, _error, input) {
      underWay.current.delete(identityOf(input));
      void refreshAll();
    },
  });
  function mutate(input: Input): void {
    if (underWay.current.has(identityOf(input))) return;
    underWay.current.add(identityOf(input));
    mutation.mutate(input);
  }
  return { ...mutation, mutate };
}
