// Which requests are for MISP's API, and whose they are.
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Account, Directory } from "../../core/access/index.ts";
import { Refusal } from "../../values/errors.ts";
import { asksForPage } from "../console/pages.ts";
import { routeWord } from "./request/path.ts";

/** A key comes with no scheme word, which tells it from the credentials of every other protocol. */
function keyIn({ authorization, "x-misp-auth": named }: IncomingHttpHeaders): string | undefined {
  if (typeof named === "string" && named) return named;
  return authorization && !authorization.includes(" ") ? authorization : undefined;
}

/** All that PyMISP may call. Those that have no route here get an error that it can read. */
const CONTROLLERS = new Set(
  `analystData attributes auditLogs authKeys communities correlationExclusions cryptographicKeys decayingModel
  eventBlocklists eventDelegations eventReports events feeds galaxies galaxyClusterRelations galaxyClusters logs
  noticelists objectReferences objects objectTemplates organisations orgBlocklists roles servers shadowAttributes
  sharingGroups sightings tags taxonomies users userSettings warninglists`
    .split(/\s+/)
    .map(routeWord),
);

/** The console has pages under these too. */
const SHARED_WITH_CONSOLE = new Set(["tags", "feeds"]);
/** MISP's routes for administrators start with this word, and so do the console's pages for them. */
const ONLY_WITH_KEY = "admin";

const FIRST_WORD = /^\/+(?:api\/+)?(\w+)(?:\.json)?(?:[/?]|$)/i;

export function isForMisp({ url = "", method, headers }: IncomingMessage): boolean {
  const controller = routeWord(FIRST_WORD.exec(url)?.[1] ?? "");
  if (!CONTROLLERS.has(controller)) return controller === ONLY_WITH_KEY && keyIn(headers) !== undefined;
  if (keyIn(headers) !== undefined || (method !== "GET" && method !== "HEAD")) return true;
  return !SHARED_WITH_CONSOLE.has(controller) && !asksForPage({ headers });
}

export function accountWithKey(headers: IncomingHttpHeaders, directory: Directory): Account {
  const key = keyIn(headers);
  const account = key && directory.accountWithToken(key, "misp");
  if (account && !account.disabled) return account;
  const cause = account
    ? "This account is disabled."
    : key
      ? "The key is unknown. It may have been replaced."
      : 'Send a MISP key as the header "Authorization: KEY", with no word before it.';
  throw new Refusal("unsigned", `Authentication failed. ${cause}`);
}
