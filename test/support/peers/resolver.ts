// A DNS resolver on loopback that answers from a table.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import ipaddr from "ipaddr.js";
import { onTestFinished } from "vitest";

const [A, AAAA] = [1, 28];
const [SERVER_FAILURE, NO_SUCH_NAME] = [2, 3];

/** `zone` maps a name to its addresses, or to "fails". `asked` collects the names that it was asked for. */
export async function startResolver(zone) {
  const [socket, asked] = [createSocket("udp4"), new Set()];
  socket.on("message", (query, client) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
    const [name, type] = [labels.join(".").toLowerCase(), query.readUInt16BE(at + 1)];
    asked.add(name);
    const answers = (Array.isArray(zone[name]) ? zone[name] : [])
      .map((address) => ipaddr.parse(address).toByteArray())
      .filter((bytes) => (bytes.length === 4 ? A : AAAA) === type)
      .map((bytes) => Buffer.from([0xc0, 12, 0, type, 0, 1, 0, 0, 0, 0, 0, bytes.length, ...bytes]));
    const code = zone[name] === "fails" ? SERVER_FAILURE : zone[name] ? 0 : NO_SUCH_NAME;
    const header = Buffer.from([query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    socket.send(Buffer.concat([header, query.subarray(12, at + 5), ...answers]), client.port, client.address);
  });
  await once(socket.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => socket.close());
  return { address: `127.0.0.1:${socket.address().port}`, asked };
}
