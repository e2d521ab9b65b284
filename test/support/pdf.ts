import { extractText } from "unpdf";

/** The text of all pages. A PDF without any is an error, so that two of them never compare as equal. */
export async function textOfPdf(bytes) {
  const { text } = await extractText(new Uint8Array(bytes), { mergePages: true });
  if (!text.trim()) throw new Error("No text could be read from the PDF.");
  return text;
}
