import { once } from "node:events";
import { createServer, get } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** A proxy that records what it is asked for. Whatever the host, it connects to the same port on loopback. */
export async function serveProxy() {
  const proxy = { asked: [], credentials: [], status: 200 };
  const record = ({ method, url, headers }) => {
    proxy.asked.push(`${method} ${url}`);
    proxy.credentials.push(headers["proxy-authorization"]);
  };
  const server = createServer((request, response) => {
    record(request);
    const { port, pathname } = new URL(request.url);
    get({ host: "127.0.0.1", port, path: pathname, headers: request.headers, agent: false }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  }).on("connect", (request, socket) => {
    record(request);
    if (proxy.status !== 200) return socket.end(`HTTP/1.1 ${proxy.status} No\r\n\r\n`);
    const onward = connect(request.url.split(":").at(-1), "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ]) {
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
