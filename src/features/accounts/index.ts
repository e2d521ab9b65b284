export { install } from "./install.ts";
export { ownerAdminRoutes } from "./owner-routes.ts";
export { administratorKey, auditRestore, recoverKey } from "./recovery.ts";
export { auditCountedFailures } from "./sign-in/failures.ts";
export { signIn } from "./sign-in/passwords.ts";
export { SignInRefusal } from "./sign-in/refusal.ts";
export { recoveryCodesLeft, removeOwnSecondFactor, renewRecoveryCodes } from "./sign-in/second-factor.ts";
export {
  endSessions,
  LONGEST_SESSION,
  linkAccount,
  listSessions,
  sessionAccount,
  signOut,
} from "./sign-in/sessions.ts";
export {
  type ConsoleVisit,
  changeOwnPassword,
  confirmBothFactors,
  confirmPassword,
  issueFirstLink,
  type Progress,
  setFirstPassword,
  setupStep,
  signInWithPassword,
  takeSecondStep,
} from "./sign-in/steps.ts";
export { TICKET_LIFE } from "./sign-in/tickets.ts";
export { singleSignOnRoutes } from "./single-sign-on/routes.ts";
export { beginSignOn, CALLBACK_PATH, finishSignOn, openProviders } from "./single-sign-on/sign-on.ts";
export { userAdminRoutes } from "./user-routes.ts";
export { personView } from "./views.ts";
