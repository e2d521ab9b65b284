// OpenID Connect's authorization code flow, with PKCE. The library checks the state, the nonce, the issuer, the
// audience, the times and the signature.
import type { Configuration, CustomFetch } from "openid-client";
import { fetchTrusted } from "../../../io/outgoing.ts";
import { shorten } from "../../../values/text.ts";
import { groupsIn } from "./mapping.ts";

export interface Connection {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  clientAuthentication: "basic" | "post";
  scopes: string;
  groupsClaim: string;
  userNameClaim: string;
}

/** What the end of a sign-in is checked against. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
  redirectUri: string;
}

export interface Person {
  subject: string;
  /** Undefined if the provider sent no such claim. */
  groups?: string[];
  claims: Record<string, unknown>;
}

const PATIENCE_SECONDS = 10;
const MAX_ANSWER_BYTES = 1024 * 1024;

/** `kind` decides what the user is told. The message is for administrators. */
export class ProviderFailure extends Error {
  constructor(
    readonly kind: "unreachable" | "denied" | "invalid",
    message: string,
  ) {
    super(message);
  }
}

/** The library wraps an error in several others, and the innermost says the most. */
function failureFrom(error: unknown): ProviderFailure {
  const chain: (Error & { code?: string; error?: string; error_description?: string })[] = [];
  for (let one = error; one instanceof Error; one = one.cause) chain.push(one);
  const known = chain.find((one) => one instanceof ProviderFailure);
  if (known) return known;
  const [outer, inner] = [chain[0], chain.at(-1)];
  const said = outer?.error && [outer.error, outer.error_description].filter(Boolean).join(": ");
  const status = inner?.cause instanceof Response ? ` (${inner.cause.status})` : "";
  const message = shorten(said || `${inner?.message ?? error}${status}`, 200).replaceAll("\0", "");
  return new ProviderFailure(outer?.name === "AuthorizationResponseError" ? "denied" : "invalid", message);
}

const send: CustomFetch = async (url, options) => {
  const response = await fetchTrusted(new URL(url), options, MAX_ANSWER_BYTES).catch((error) => {
    const cause = error.cause ?? error;
    throw new ProviderFailure("unreachable", `${new URL(url).host} did not answer (${cause.code ?? cause.message})`);
  });
  if (response.status < 500) return response;
  throw new ProviderFailure("unreachable", `${new URL(url).host} answered with status ${response.status}`);
};

async function discover({ issuer, clientId, clientSecret, clientAuthentication }: Connection): Promise<Configuration> {
  const client = await import("openid-client");
  const withSecret = clientAuthentication === "post" ? client.ClientSecretPost : client.ClientSecretBasic;
  // The schema takes plain HTTP only for a provider on this machine.
  const leniencies = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
  return client.discovery(
    new URL(issuer),
    clientId,
    undefined,
    clientSecret ? withSecret(clientSecret) : client.None(),
    {
      [client.customFetch]: send,
      timeout: PATIENCE_SECONDS,
      execute: [client.enableNonRepudiationChecks, ...leniencies],
    },
  );
}

const discoveries = new Map<string, Promise<Configuration>>();

/**
 * Nothing is kept between sign-ins, so new keys take effect at once, and a user hears from us that the provider is
 * down. Sign-ins that overlap share one request, so that strangers cannot flood the provider through us.
 */
async function withProvider<T>(connection: Connection, work: (configuration: Configuration) => Promise<T>): Promise<T> {
  const { issuer, clientId, clientSecret, clientAuthentication } = connection;
  const key = JSON.stringify([issuer, clientId, clientSecret, clientAuthentication]);
  const discovery = discoveries.get(key) ?? discover(connection).finally(() => discoveries.delete(key));
  discoveries.set(key, discovery);
  return discovery.then(work).catch((error) => {
    throw failureFrom(error);
  });
}

/** The issuer as the provider spells it, which is how it stands in identities. */
export const exactIssuer = (connection: Connection) =>
  withProvider(connection, async (configuration) => configuration.serverMetadata().issuer);

/** The provider's page to send the browser to. */
export const beginFlow = (connection: Connection, redirectUri: string) =>
  withProvider(connection, async (configuration): Promise<{ url: string; checks: Checks }> => {
    const client = await import("openid-client");
    const [state, nonce, verifier] = [client.randomState(), client.randomNonce(), client.randomPKCECodeVerifier()];
    const url = client.buildAuthorizationUrl(configuration, {
      redirect_uri: redirectUri,
      scope: [...new Set(["openid", ...connection.scopes.split(/\s+/)])].join(" "),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, checks: { state, nonce, verifier, redirectUri } };
  });

/** Exchanges the code that the browser brought back in `query`. */
export const finishFlow = (connection: Connection, checks: Checks, query: URLSearchParams) =>
  withProvider(connection, async (configuration): Promise<Person> => {
    const client = await import("openid-client");
    const { groupsClaim, userNameClaim, issuer } = connection;
    const tokens = await client.authorizationCodeGrant(configuration, new URL(`${checks.redirectUri}?${query}`), {
      expectedState: checks.state,
      expectedNonce: checks.nonce,
      pkceCodeVerifier: checks.verifier,
    });
    const identity = tokens.claims();
    // The library lets a few providers, such as Entra ID's shared address, answer for many issuers.
    if (identity?.iss !== issuer) throw new ProviderFailure("invalid", "the ID token is from another issuer");
    const isComplete = groupsIn(identity, groupsClaim) && identity[userNameClaim];
    const asksForMore = !isComplete && configuration.serverMetadata().userinfo_endpoint;
    const more = asksForMore ? await client.fetchUserInfo(configuration, tokens.access_token, identity.sub) : {};
    const claims = { ...more, ...identity };
    return { subject: identity.sub, groups: groupsIn(claims, groupsClaim), claims };
  });
