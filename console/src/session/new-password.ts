import type { Field, Values } from "../forms/field.ts";
import { FieldError } from "../forms/problems.ts";

const secret = { kind: "password", required: true, autoComplete: "new-password" } as const;

export const currentPasswordField: Field = {
  ...secret,
  name: "currentPassword",
  label: "Current password",
  autoComplete: "current-password",
};

export const newPasswordFields: Field[] = [
  { name: "password", label: "New password", hint: "At least 12 characters.", ...secret },
  { name: "repeated", label: "Repeat the new password", ...secret },
];

export function withoutRepeat({ repeated, ...values }: Values): Values {
  if (repeated !== values.password) throw new FieldError("repeated", "The two passwords differ. Type them again.");
  return values;
}
