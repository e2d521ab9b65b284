export { install } from "./install.ts";
export { ownerAdminRoutes } from "./owner-routes.ts";
export { administratorKey, auditRestore, recoverKey } from "./recovery.ts";
export {
  endSession,
  issueFirstLink,
  LONGEST_SESSION,
  linkAccount,
  sessionAccount,
  setOwnPassword,
  startSession,
} from "./sessions.ts";
export { signIn } from "./sign-in.ts";
export { userAdminRoutes } from "./user-routes.ts";
export { personView } from "./views.ts";
