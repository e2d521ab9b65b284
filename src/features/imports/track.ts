import { type Track, trackOfSize } from "../../core/jobs/index.ts";
import { blobSource, type Store, type StoredBlob } from "../../core/storage/index.ts";
import { collect } from "../../io/bytes.ts";

/** A wrong guess changes only whom the job waits for, and the job moves on once it has read its file. */
export async function trackOfUpload(store: Store, blob: StoredBlob, fileName = ""): Promise<Track> {
  const start = await collect(blobSource(store, blob).read(0, Math.min(blob.size, 1024)));
  return start.includes("%PDF-") || /\.(docx|eml)$/i.test(fileName) ? "document" : trackOfSize(blob.size);
}
