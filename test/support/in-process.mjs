// Runs the built command line in the test's own process, which saves starting Node.js for each command.
// vitest.config.ts leaves this file to Node.js, so that its `import()` is the real one.
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

let [queue, runs] = [Promise.resolve(), 0];

async function runAlone(command, args, env) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const printed = Promise.all([text(stdout), text(stderr)]);
  let exited = null;
  // Commander exits after --help or a mistake in the flags. Nothing that is printed after that counts.
  function exit(code) {
    exited ??= { code };
    Object.defineProperty(process, "stderr", { value: new PassThrough() });
    throw new Error("The command has exited.");
  }
  const standIns = { stdout, stderr, env, exit, argv: [process.execPath, command, ...args] };
  const originals = Object.keys(standIns).map((name) => [name, Object.getOwnPropertyDescriptor(process, name)]);
  for (const [name, value] of Object.entries(standIns)) Object.defineProperty(process, name, { value });
  try {
    // A new query makes Node.js run the entry file again. The modules that it imports stay loaded.
    await import(`${pathToFileURL(command)}?run=${runs++}`);
  } finally {
    for (const [name, original] of originals) Object.defineProperty(process, name, original);
    stdout.end();
    stderr.end();
  }
  const code = exited?.code ?? process.exitCode ?? 0;
  process.exitCode = undefined;
  const [out, err] = await printed;
  return { code, stdout: out, stderr: err };
}

/** Gives `{ code, stdout, stderr }`. Commands take turns, since each borrows the streams and the environment. */
export function runInProcess(command, args, env) {
  const result = queue.then(() => runAlone(command, args, env));
  queue = result.catch(() => {});
  return result;
}

/** The exports of some built modules, named by their paths under dist, as one object. */
export async function importBuilt(...paths) {
  const modules = await Promise.all(paths.map((path) => import(new URL(`../../dist/${path}.js`, import.meta.url))));
  return Object.assign({}, ...modules);
}
