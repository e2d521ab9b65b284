// A real OpenID Connect provider on loopback, which a test can make misbehave.
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterFile } from "../run/after-file.ts";
import { Visitor } from "../visitor.ts";

export const newSigningKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

const CLIENT = { clientId: "threatkeep", clientSecret: "the secret of the client" };
const SIGN_IN_PAGE = `<!doctype html><title>Provider</title><h1>Provider</h1>
  <form method="post"><label>Subject <input name="subject"></label><button>Continue</button></form>`;

function resigned(token, { claims, key }) {
  const [header, payload] = token.split(".");
  const changed = { ...JSON.parse(Buffer.from(payload, "base64url").toString()), ...claims };
  const signed = `${header}.${Buffer.from(JSON.stringify(changed)).toString("base64url")}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

class IdentityProvider {
  /** The claims of each subject. */
  people = {};
  /** `{ claims, key }`: what to change in each ID token, and what to sign it with. */
  forgery = undefined;
  /** While true, every connection is cut. */
  isDown = false;

  constructor(server, issuer) {
    Object.assign(this, { server, issuer, settings: { issuer, ...CLIENT } });
  }

  /** Goes as far as the provider's answer, and gives the address that carries it back. An empty subject declines. */
  async answerFor(visitor, name, subject, returnTo) {
    let { url } = await visitor.ok("POST", "/console/sign-on", { provider: name, returnTo });
    const cookies = [];
    while (url.startsWith(this.issuer)) {
      const form = url.includes("/interaction/") && { method: "POST", body: new URLSearchParams({ subject }) };
      const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") }, ...form });
      const page = await response.text();
      if (!response.headers.has("location")) throw new Error(`The provider said: ${page}`);
      cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
      url = new URL(response.headers.get("location"), url).href;
    }
    return url;
  }

  /** A whole sign-in, without a browser. The visitor's `landing` is where it ended. */
  async signIn(name, subject, returnTo) {
    const visitor = new Visitor(this.server);
    const { headers } = await visitor.call("GET", await this.answerFor(visitor, name, subject, returnTo));
    return Object.assign(visitor, { landing: headers.location });
  }
}

/** A provider that knows `server` as its client, and insists on PKCE. */
export async function startProvider(server) {
  const { Provider } = await import("oidc-provider");
  const listener = createServer();
  await once(listener.listen(0, "127.0.0.1"), "listening");
  afterFile(() => {
    listener.close().closeAllConnections();
  });
  const [peer, key] = [new IdentityProvider(server, `http://127.0.0.1:${listener.address().port}`), newSigningKey()];
  const provider = new Provider(peer.issuer, {
    clients: [
      {
        client_id: CLIENT.clientId,
        client_secret: CLIENT.clientSecret,
        redirect_uris: [`${server.url}/console/sign-on/callback`],
      },
    ],
    jwks: { keys: [key.export({ format: "jwk" })] },
    cookies: { keys: ["only for tests"] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    claims: { email: ["email"], profile: ["preferred_username", "given_name", "family_name", "groups"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...peer.people[sub] }) }),
  });
  provider.use(async (context, next) => {
    await next();
    if (peer.forgery && context.body?.id_token) {
      context.body.id_token = resigned(context.body.id_token, { key, ...peer.forgery });
    }
  });

  async function interact(request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(SIGN_IN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get("subject");
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
  const serve = provider.callback();
  listener.on("request", (request, response) => {
    if (peer.isDown) request.socket.destroy();
    else void (request.url.startsWith("/interaction/") ? interact : serve)(request, response);
  });
  return peer;
}
