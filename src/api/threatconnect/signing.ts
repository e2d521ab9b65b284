import type { FastifyRequest } from "fastify";
import type { Account, Directory } from "../../core/access/index.ts";
import { sameSecret } from "../../core/storage/index.ts";
import { Refusal } from "../../values/errors.ts";
import { signature } from "../../values/signature.ts";
import { DIALECTS } from "./dialect.ts";
import type { Identity } from "./mount.ts";

const TOLERANCE_SECONDS = 5 * 60;

const refuse = (message: string) => new Refusal("unsigned", message);

function enabled(account: Account): Account {
  if (account.disabled) throw refuse("This account is disabled.");
  return account;
}

function checkToken(token: string, directory: Directory): Identity {
  if (!directory.setting("bearerTokensEnabled")) {
    throw refuse(
      "The request is not signed. Bearer tokens work only while the instance setting bearerTokensEnabled is true.",
    );
  }
  const account = directory.accountWithToken(token);
  if (!account) throw refuse("The bearer token is unknown. It may have been replaced.");
  return { account: enabled(account), dialect: "SVC" };
}

export function checkSignature({ headers, originalUrl, method }: FastifyRequest, directory: Directory): Identity {
  const token = /^bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  if (token) return checkToken(token, directory);
  const [, scheme, accessId = "", sent = ""] = /^(\S+) ([^:]+):(.*)$/.exec(headers.authorization ?? "") ?? [];
  const dialect = DIALECTS.find((word) => word === scheme);
  if (!dialect) throw refuse('The request is not signed. Send the header "Authorization: SVC ACCESS_ID:SIGNATURE".');

  const timestamp = String(headers.timestamp ?? "");
  if (!/^\d{1,12}(\.\d{1,9})?$/.test(timestamp)) throw refuse("The Timestamp header must be the Unix time in seconds.");
  const now = Math.floor(Date.now() / 1000);
  if (Math.abs(now - Number(timestamp)) > TOLERANCE_SECONDS) {
    throw refuse(`The Timestamp is more than five minutes from the server's time, ${now}. Check your clock.`);
  }

  // An unknown id takes as long and gets the same answer as a wrong signature, so nobody can learn which ids exist.
  const account = directory.accountWithAccessId(accessId);
  const isRight = sameSecret(sent, signature(account?.secrets.api ?? "none", originalUrl, method, timestamp));
  if (!account || !isRight) {
    throw refuse(
      "The signature is wrong, or the access id unknown. Sign PATH_AND_QUERY:METHOD:TIMESTAMP with the secret key.",
    );
  }
  return { account: enabled(account), dialect };
}
