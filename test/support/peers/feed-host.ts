import { once } from "node:events";
import { createServer } from "node:http";
import { afterFile } from "../run/after-file.ts";

/** Serves each text of `files` on loopback under its path, and counts the requests for it in `fetches`. */
export async function startFeedHost() {
  const [files, fetches] = [{}, {}];
  const server = createServer(({ url }, response) => {
    fetches[url] = (fetches[url] ?? 0) + 1;
    response.writeHead(files[url] ? 200 : 404, { "content-type": "text/plain" }).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterFile(() => {
    server.close().closeAllConnections();
  });
  return {
    fetches,
    /** Gives the text's address. */
    serve(name, text) {
      files[`/${name}`] = text;
      return `http://127.0.0.1:${server.address().port}/${name}`;
    },
  };
}
