// A batch file is an array of indicator records, or an object with the lists `group` and `indicator`.
import { TextDecoder } from "node:util";
import { detect } from "chardet";
import { type ByteSource, gunzip, isGzip, limited, paced } from "../../io/bytes.ts";
import { type JsonPath, splitJson } from "../../io/json-stream.ts";
import { invalid, Refusal } from "../../values/errors.ts";

/** Fixed by the specification. */
export const MAX_BATCH_BYTES = 2_000_000;
export const MAX_BATCH_RECORDS = 25_000;
const MAX_RECORD_LENGTH = 12_000_000;

/** What a first read of the file found. */
export interface BatchSurvey {
  group: number;
  indicator: number;
  /** A record may name one that comes after it. */
  mayLinkForward: boolean;
  /** Why the file is not a batch file. */
  broken?: string;
}

export type RecordList = "group" | "indicator";

export interface BatchRecord {
  list: RecordList;
  index: number;
  /** It stands in the array form. */
  inArray: boolean;
  line: number;
  length: number;
  value: unknown;
}

export interface BatchFileLimits {
  maxInflatedBytes: number;
  maxDepth: number;
  /** The most JSON values in one record. */
  maxNodes: number;
}

async function head(file: ByteSource): Promise<Buffer> {
  for await (const bytes of file.read(0, 2)) return bytes;
  return Buffer.alloc(0);
}

/**
 * JSON is UTF-8, but PowerShell saves UTF-16, which begins with its mark. A batch has no report that could name a guess,
 * so nothing else is read.
 */
async function* decode(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  const read = (part?: Buffer) => {
    try {
      return decoder?.decode(part, { stream: part !== undefined }) ?? "";
    } catch {
      throw invalid("The file is not valid JSON: it is not UTF-8 text. Save it as UTF-8.");
    }
  };
  for await (const part of paced(bytes)) {
    decoder ??= new TextDecoder(detect(part.subarray(0, 4))?.match(/^UTF-16../)?.[0] ?? "UTF-8", { fatal: true });
    yield read(part);
  }
  yield read();
}

/** Gzip can make a text about this many times smaller. */
const BEST_COMPRESSION = 1000;

/** How long a record of this file may turn out to be, in characters. */
export const longestRecordIn = (file: Buffer) =>
  Math.min(file.length * (isGzip(file) ? BEST_COMPRESSION : 1), MAX_RECORD_LENGTH);

const isList = (step: unknown): step is RecordList => step === "group" || step === "indicator";

/** The file's records in order, a few at a time. Gzip is told from the content. */
export async function* batchRecords(file: ByteSource, limits: BatchFileLimits): AsyncGenerator<BatchRecord[]> {
  const isPacked = isGzip(await head(file));
  const texts = decode(
    limited(isPacked ? gunzip(file.read()) : file.read(), limits.maxInflatedBytes, "The inflated batch file"),
  );
  let [hasList, hasOther] = [false, false];
  const enter = (path: JsonPath, container: "array" | "object") => {
    const isRecordList = container === "array" && (path.length === 0 || (path.length === 1 && isList(path[0])));
    hasList ||= isRecordList;
    return path.length === 0 || isRecordList;
  };
  const wrongShape = () =>
    invalid('A batch file is a JSON array of records, or an object with the lists "group" and "indicator".');

  for await (const pieces of splitJson(texts, {
    enter,
    maxDepth: limits.maxDepth,
    maxPieceLength: MAX_RECORD_LENGTH,
    maxPieceNodes: limits.maxNodes,
  })) {
    const records: BatchRecord[] = [];
    for (const { path, value, line, length } of pieces) {
      const [first, index] = path;
      if (typeof first === "number")
        records.push({ list: "indicator", index: first, inArray: true, line, length, value });
      else if (isList(first) && typeof index === "number")
        records.push({ list: first, index, inArray: false, line, length, value });
      else if (first === undefined || (isList(first) && value !== null)) throw wrongShape();
      else hasOther = true;
    }
    yield records;
  }
  if (hasOther && !hasList) throw wrongShape();
}

/** Reads the whole file before any of it is stored. Passing a limit is refused; any other fault is reported. */
export async function surveyBatch(file: ByteSource, limits: BatchFileLimits): Promise<BatchSurvey> {
  const survey = { group: 0, indicator: 0, mayLinkForward: false };
  try {
    for await (const records of batchRecords(file, limits)) {
      for (const { list, value } of records) {
        survey.mayLinkForward ||= list === "group" || Object.hasOwn(Object(value), "associatedIndicators");
        if (++survey[list] <= MAX_BATCH_RECORDS) continue;
        throw new Refusal("tooLarge", `The batch file holds more than the limit of ${MAX_BATCH_RECORDS} ${list}s.`);
      }
    }
    return survey;
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind !== "invalid") throw error;
    return { group: 0, indicator: 0, mayLinkForward: false, broken: error.message };
  }
}
