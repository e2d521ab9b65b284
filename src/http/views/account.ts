import type { Account } from "../../store/directory.ts";

export const personView = ({ userName, firstName, lastName }: Account) => ({ userName, firstName, lastName });
