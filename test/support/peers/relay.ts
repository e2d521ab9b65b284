import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterFile } from "../run/after-file.ts";

/**
 * A way to PostgreSQL that the test can cut. A connection whose client sends text that matches `silenceAt` passes
 * nothing from then on, not even its end, as when a firewall forgets it. `target` is the port for new connections.
 */
export async function startRelay(databaseUrl) {
  const [url, sockets] = [new URL(databaseUrl), new Set()];
  const relay = { target: Number(url.port), silenceAt: undefined };
  const listener = createServer((near) => {
    const far = connect(relay.target, "127.0.0.1");
    let isSilent = false;
    near.on("data", (bytes) => {
      isSilent ||= relay.silenceAt?.test(bytes.toString("latin1"));
    });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay().on("error", () => {}));
      from.on("data", (bytes) => isSilent || to.write(bytes)).on("close", () => isSilent || to.end());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  const cut = () => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  };
  afterFile(cut);
  url.port = port;
  return Object.assign(relay, { url: url.href, port, cut, mend: () => listener.listen(port, "127.0.0.1") });
}
