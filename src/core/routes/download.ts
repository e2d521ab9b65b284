import { Readable } from "node:stream";
import { Answer } from "./returns.ts";

/** The file's name is escaped, because a user wrote it. Old clients get a plain ASCII version beside it. */
function attachment(fileName: string): string {
  const name = [...fileName].slice(0, 200).join("");
  const escaped = encodeURIComponent(name).replace(
    /['()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return `attachment; filename="${name.replace(/[^\w. -]/g, "_")}"; filename*=UTF-8''${escaped}`;
}

/** Streams content with back-pressure, as a file that a browser saves and never shows. */
export function download(
  content: AsyncIterable<Buffer | string>,
  contentType: string,
  fileName: string,
  size?: number,
): Answer<Readable> {
  const headers = {
    "content-type": contentType,
    "content-disposition": attachment(fileName),
    ...(size !== undefined && { "content-length": size }),
  };
  return new Answer(200, Readable.from(content, { objectMode: false }), headers);
}
