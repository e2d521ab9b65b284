import type { Account } from "../../core/access/index.ts";
import type * as schema from "./schema.ts";

export const personView = ({ userName, firstName, lastName }: Account): schema.User => ({
  userName,
  firstName,
  lastName,
});
