// What users manage themselves: their password, their second factor and their sessions.
import type { FastifyInstance, FastifyRequest } from "fastify";
import {
  changeOwnPassword,
  confirmBothFactors,
  confirmPassword,
  endSessions,
  listSessions,
  recoveryCodesLeft,
  removeOwnSecondFactor,
  renewRecoveryCodes,
  setupStep,
} from "../../features/accounts/index.ts";
import { invalid } from "../../values/errors.ts";
import { object, optional, text } from "../../values/fields.ts";
import type { Site } from "../threatconnect/mount.ts";
import { password, readBody, requireLongEnough, sendData, sendProgress, signedIn, visitOf } from "./requests.ts";
import type { OwnAccount } from "./schema.ts";

export function accountRoutes(app: FastifyInstance, site: Site): void {
  async function confirmed(request: FastifyRequest, action: string) {
    const { caller } = await signedIn(site, request, action);
    const body = await readBody(site, request, object({ currentPassword: password, code: optional(text(100)) }));
    await confirmBothFactors(caller, body.currentPassword, body.code, visitOf(request));
    return caller;
  }

  app.get("/console/account", async (request, reply) => {
    const { caller, token } = await signedIn(site, request, "Read");
    return sendData(reply, {
      sessions: await listSessions(caller, caller.account, token),
      recoveryCodesLeft: await recoveryCodesLeft(caller),
      isSecondFactorRequired: caller.directory.setting("secondFactorRequired"),
    } satisfies OwnAccount);
  });

  // Without an id, this ends all but the caller's own.
  app.delete<{ Params: { id?: string } }>("/console/sessions/:id?", async (request, reply) => {
    const { caller, token } = await signedIn(site, request, "End own sessions");
    await endSessions(caller, caller.account, request.params.id, token);
    return sendData(reply);
  });

  app.put("/console/password", async (request, reply) => {
    const { caller } = await signedIn(site, request, "Change own password");
    const body = await readBody(site, request, object({ currentPassword: password, password }));
    requireLongEnough(body.password);
    await confirmPassword(caller, body.currentPassword, visitOf(request));
    return sendProgress(reply, await changeOwnPassword(caller, body.password, visitOf(request)));
  });

  // This changes nothing yet. The first code, sent to /console/session/code, does.
  app.post("/console/second-factor", async (request, reply) => {
    const caller = await confirmed(request, "Set up a second factor");
    return sendProgress(reply, { secondStep: setupStep(caller, visitOf(request), true) });
  });

  app.post("/console/second-factor/removal", async (request, reply) => {
    const caller = await confirmed(request, "Remove own second factor");
    return sendProgress(reply, { token: await removeOwnSecondFactor(caller, visitOf(request)) });
  });

  app.post("/console/recovery-codes", async (request, reply) => {
    const caller = await confirmed(request, "Make new recovery codes");
    if (!caller.account.secondFactorMark) throw invalid("Recovery codes belong to a second factor. Set one up first.");
    return sendProgress(reply, { recoveryCodes: await renewRecoveryCodes(caller) });
  });
}
