// Loaded into a server with --import: kills it whenever it is about to store an item whose row has the text DIE_AT.
import { Worker } from "node:worker_threads";
import pg from "pg";

function dieBefore(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (request, ...rest) {
    const storesItems = /insert into "?item\b/.test(request?.sql ?? request?.text ?? request);
    if (storesItems && JSON.stringify([request, rest]).includes(process.env.DIE_AT))
      process.kill(process.pid, "SIGKILL");
    return original.call(this, request, ...rest);
  };
}

dieBefore(Worker.prototype, "postMessage");
dieBefore(pg.Client.prototype, "query");
