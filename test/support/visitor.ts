// The console's own routes, without a browser.
import { TOTP } from "otpauth";

/** What an authenticator app shows, `steps` half-minutes from now. */
export const codeFor = (secret, steps = 0) => new TOTP({ secret }).generate({ timestamp: Date.now() + steps * 30_000 });

/** What a browser does with cookies, and the console's pages with the CSRF token. */
export class Visitor {
  headers = { "content-type": "application/json" };
  #cookies = new Map();

  constructor(server) {
    this.server = server;
  }

  async call(method, path, body, headers) {
    const options = { method, headers: { ...this.headers, ...headers }, body: JSON.stringify(body) };
    const answer = await this.server.fetch(path, options);
    const cookies = (answer.headers["set-cookie"] ?? []).map((cookie) => cookie.split(";")[0]);
    if (cookies.length === 0) return answer;
    for (const cookie of cookies) this.#cookies.set(cookie.split("=")[0], cookie);
    this.headers.cookie = [...this.#cookies.values()].join("; ");
    this.headers["x-csrf-token"] = (await this.session())?.csrfToken ?? "";
    return answer;
  }

  /** Fails the test unless the call succeeds, and gives its `data`. */
  async ok(method, path, body) {
    const answer = await this.call(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${answer.text}`);
    return answer.body.data;
  }

  session = async () => (await this.ok("GET", "/console/session")).session;
  signIn = ({ userName, password }) => this.call("POST", "/console/session", { userName, password });
  sendCode = ({ ticket }, code) => this.call("POST", "/console/session/code", { ticket, code });
  isIn = async () => (await this.call("GET", "/console/api/whoami")).status === 200;

  /** Signs in, and sets up a second factor. */
  async addSecondFactor(user) {
    await this.signIn(user);
    const { secondStep } = await this.ok("POST", "/console/second-factor", { currentPassword: user.password });
    const { secret } = secondStep.setup;
    const { recoveryCodes } = (await this.sendCode(secondStep, codeFor(secret))).body.data;
    return { secret, recoveryCodes };
  }
}
