import type { Account } from "../../core/access/directory.ts";

export const personView = ({ userName, firstName, lastName }: Account) => ({ userName, firstName, lastName });
