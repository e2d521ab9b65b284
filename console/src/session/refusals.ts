import { ApiError } from "../api/http.ts";
import { FieldError } from "../forms/problems.ts";

/** Rethrows the refusal of a code, or of the current password, so that the form shows it beside that field. */
export function besideItsField(error: unknown): never {
  if (!(error instanceof ApiError) || ![401, 429].includes(error.status)) throw error;
  throw new FieldError(/\bcodes?\b/.test(error.message) ? "code" : "currentPassword", error.message);
}
