// The far ends of channels, on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer, text } from "node:stream/consumers";
import PostalMime from "postal-mime";
import { SMTPServer } from "smtp-server";
import { afterFile } from "../run/after-file.ts";

/** Keeps each request in `received`. It answers with its `status` and `headers`, and never while the status is 0. */
export async function serveWebhook(status = 204) {
  const hook = { status, headers: {}, received: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    hook.received.push({ headers: request.headers, body, json: JSON.parse(body) });
    if (hook.status) response.writeHead(hook.status, hook.headers).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterFile(() => void server.close().closeAllConnections());
  return Object.assign(hook, { url: `http://127.0.0.1:${server.address().port}/hooks/key-in-path` });
}

/** Takes mail from the user `alerts` with that password, and keeps each one, parsed, in `received`. */
export async function serveMail(password, options = {}) {
  const received = [];
  const server = new SMTPServer({
    disabledCommands: ["STARTTLS"],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    ...options,
    onAuth: (auth, _session, done) =>
      auth.username === "alerts" && auth.password === password
        ? done(null, { user: 1 })
        : done(new Error("Wrong password")),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      received.push({ ...(await PostalMime.parse(await buffer(stream))), recipients });
      done();
    },
  });
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterFile(() => void server.close());
  return { received, host: `127.0.0.1:${server.server.address().port}` };
}
