import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { until } from "../helpers.ts";

const MB = 1024 * 1024;

/** A request with a large body that never ends. It keeps moving, or the server would cut it off. */
function endlessRequest(user) {
  const [body, leave] = [new PassThrough(), new AbortController()];
  const send = () => body.write(" ".repeat(1000));
  const timer = setInterval(send, 1000);
  send();
  user.client
    .send("POST", "/v2/lookup", { body, headers: { "content-length": MB }, signal: leave.signal })
    .catch(() => {});
  return () => {
    clearInterval(timer);
    leave.abort();
  };
}

/** Takes all of a server's memory for large requests, which are then refused at once. Gives a function that frees it. */
export async function takeAllMemory(server) {
  const isRefused = async () => (await server.admin.call("GET", "/v2/tags?resultLimit=10000")).status === 503;
  await server.set("maxHeavyRequestBytes", 4 * MB);
  await server.set("maxWaitSeconds", 600);
  const ends = [await server.org(), await server.org()].map(endlessRequest);
  const end = () => {
    for (const one of ends) one();
  };
  onTestFinished(end);
  await server.set("maxWaitSeconds", 0);
  await until("the memory to be taken", isRefused);
  return async () => {
    end();
    await server.set("maxWaitSeconds", 600);
  };
}
