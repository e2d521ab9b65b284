// Loaded into a server with --import: kills it once half of the first migration has been sent to the database.
import { Worker } from "node:worker_threads";
import pg from "pg";

function dieBefore(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (request, ...rest) {
    if (/create table claim\b/.test(request?.sql ?? request)) process.kill(process.pid, "SIGKILL");
    return original.call(this, request, ...rest);
  };
}

dieBefore(Worker.prototype, "postMessage");
dieBefore(pg.Client.prototype, "query");
