// An mbox file: mails one after another, each below a line that starts with "From ".
import { type ByteSource, bufferSource, type NamedFile } from "../../io/bytes.ts";
import type { ImportFile } from "../reading/format.ts";

const SEPARATOR = /\n\r?\n(?=From \S+ .*\d:\d\d.*\r?\n[\w-]+:)/;
/** Longer than a separator with the start of the line after it. */
const OVERLAP = 1000;

export const isMailbox = ({ head }: ImportFile) => head.startsWith("From ");

/** Each mail comes without its "From " line, so that it is not taken for a mailbox again. */
export async function* mailsOf(source: ByteSource): AsyncGenerator<NamedFile> {
  let count = 0;
  const fileOf = (text: string): NamedFile => ({
    name: `mail ${++count}`,
    source: bufferSource(Buffer.from(text.slice(text.indexOf("\n") + 1), "latin1")),
  });
  let [searched, rest] = ["", ""];
  for await (const bytes of source.read()) {
    const mails = (rest + bytes.toString("latin1")).split(SEPARATOR);
    const last = mails.pop() ?? "";
    for (const mail of mails) {
      yield fileOf(searched + mail);
      searched = "";
    }
    [searched, rest] = [searched + last.slice(0, -OVERLAP), last.slice(-OVERLAP)];
  }
  yield fileOf(searched + rest);
}
