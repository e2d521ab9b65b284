// Loaded into a server with --import: kills it before it sends the database a statement that matches DIE_BEFORE. By
// default, that is halfway through the first migration.
import { Worker } from "node:worker_threads";
import pg from "pg";

const fatal = new RegExp(process.env.DIE_BEFORE ?? "create table claim\\b");

function dieBefore(prototype, method) {
  const original = prototype[method];
  prototype[method] = function (request, ...rest) {
    if (fatal.test(request?.sql ?? request)) process.kill(process.pid, "SIGKILL");
    return original.call(this, request, ...rest);
  };
}

dieBefore(Worker.prototype, "postMessage");
dieBefore(pg.Client.prototype, "query");
