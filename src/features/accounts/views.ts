import type { Account } from "../../core/access/index.ts";

export const personView = ({ userName, firstName, lastName }: Account) => ({ userName, firstName, lastName });
