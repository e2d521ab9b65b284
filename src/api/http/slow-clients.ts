// Closes a connection when the client keeps the server waiting. An upload, a download or a slow answer
// may take any length of time, as long as it makes progress.
import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { SECOND } from "../../values/time.ts";

/** A URL indicator travels in the path, with up to nine bytes for each of its characters. */
export const MAX_HEADER_BYTES = 128 * 1024;

const SLOWEST_BYTES_PER_SECOND = 100;
const TOO_SLOW = "The request arrived too slowly.";

/** The options that only a server's constructor takes. */
export const listenerOptions = (timeout: number) => ({
  maxHeaderSize: MAX_HEADER_BYTES,
  handshakeTimeout: timeout,
  connectionsCheckingInterval: Math.min(timeout / 4, 5 * SECOND),
});

const answering = new WeakMap<Duplex, ServerResponse>();

function hangUp(socket: Duplex, status: number, message: string): void {
  const response = answering.get(socket);
  if (socket.writable && (!response?.headersSent || response.writableFinished)) {
    const body = JSON.stringify({ status: "Failure", message });
    const headers = `connection: close\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
    socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}

/** Answers bytes that could not be read as a request, in the API's envelope. */
export function refuseUnreadable({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") hangUp(socket, 408, TOO_SLOW);
  else if (code === "HPE_HEADER_OVERFLOW") {
    hangUp(socket, 400, `The path and headers are larger than the limit of ${MAX_HEADER_BYTES} bytes.`);
  } else if (code?.startsWith("HPE_")) hangUp(socket, 400, "The request is not valid HTTP/1.1.");
  else socket.destroy();
}

function watchBody(request: IncomingMessage, timeout: number): void {
  const { socket } = request;
  let bytesBefore = socket.bytesRead;
  // If this thread was held up, the bytes that came meanwhile are read only after the timers have run.
  const check = setInterval(() => setImmediate(checkProgress), timeout).unref();
  function checkProgress(): void {
    if (request.complete || socket.destroyed) return void clearInterval(check);
    // If bytes are waiting to be read, the server is the slow one and the client is not at fault.
    const isTrickle = socket.bytesRead - bytesBefore < (SLOWEST_BYTES_PER_SECOND * timeout) / SECOND;
    if (isTrickle && request.readableLength === 0) hangUp(socket, 408, TOO_SLOW);
    bytesBefore = socket.bytesRead;
  }
  request.once("close", () => clearInterval(check));
}

export function dropSlowClients(server: Server, timeout: number): void {
  // The keep-alive outlasts a load balancer's usual minute, so that the balancer closes an idle connection first.
  Object.assign(server, { headersTimeout: timeout, requestTimeout: 0, keepAliveTimeout: 72 * SECOND });
  server.prependListener("request", (request, response) => {
    answering.set(request.socket, response);
    const { headers } = request;
    if (Number(headers["content-length"]) > 0 || headers["transfer-encoding"]) watchBody(request, timeout);
  });
  // This is longer than the timeout for headers, which should fire first because it tells the client why.
  server.setTimeout(timeout * 1.5, (socket: Socket) => {
    const isWorking = answering.get(socket)?.writableFinished === false && socket.writableLength === 0;
    if (!isWorking) socket.destroy();
  });
}
