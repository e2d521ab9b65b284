// Cuts a JSON document into pieces that JSON.parse can take one at a time, so that the memory needed depends on the
// largest piece and not on the file. Tokenising libraries take several times as long as the parse itself.
import { invalid, messageOf, Refusal } from "../values/errors.ts";

/** Keys and indexes from the root to a value. */
export type JsonPath = readonly (string | number)[];

export interface JsonPiece {
  path: JsonPath;
  value: unknown;
  /** The line on which the value starts, counted from 1. */
  line: number;
  /** The length of its text, in characters. */
  length: number;
}

export interface JsonSplitOptions {
  /** Whether to split up the array or object at `path`, rather than yield it as one piece. */
  enter(path: JsonPath, container: "array" | "object"): boolean;
  maxDepth?: number;
  /** In characters. */
  maxPieceLength?: number;
  /** The most values in one piece, at any depth. A tiny value takes twenty times its length once it is parsed. */
  maxPieceNodes?: number;
  /** Allows several documents in a row, as in JSON Lines. */
  manyRoots?: boolean;
  /** What refusals call the text. */
  subject?: string;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const NEWLINE = 0x0a;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const isSpace = (code: number) => code === 0x20 || code === NEWLINE || code === 0x0d || code === 0x09;
const endsBareValue = (code: number) =>
  isSpace(code) || code === COMMA || code === CLOSE_ARRAY || code === CLOSE_OBJECT;

type Expecting = "value" | "valueOrEnd" | "key" | "keyOrEnd" | "colon" | "commaOrEnd" | "nothing";

/** Syntax errors are `invalid` refusals; passing a limit is a `tooLarge` one. */
export class JsonSplitter {
  readonly #options: Required<JsonSplitOptions>;
  /** The last step is a number inside an array, and a key inside an object. */
  readonly #path: (string | number)[] = [];
  #expecting: Expecting = "value";
  #line = 1;
  #piece?: {
    text: string;
    line: number;
    depth: number;
    nodes: number;
    inString: boolean;
    escaped: boolean;
    bare: boolean;
  };

  constructor(options: JsonSplitOptions) {
    this.#options = {
      maxDepth: 32,
      maxPieceLength: 16_000_000,
      maxPieceNodes: 2_000_000,
      manyRoots: false,
      subject: "The file",
      ...options,
    };
  }

  /** Takes the next part of the text, and gives the pieces that it completes. */
  push(text: string): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    for (let at = 0; at < text.length; ) {
      at = this.#piece ? this.#continuePiece(text, at, pieces) : this.#readStructure(text, at);
    }
    return pieces;
  }

  end(): JsonPiece[] {
    const pieces = this.push(" ");
    if (this.#piece || this.#expecting !== "nothing") throw this.#broken("it ends too early");
    return pieces;
  }

  #broken(reason: string, line = this.#line) {
    return invalid(`${this.#options.subject} is not valid JSON: ${reason} (line ${line}).`);
  }

  #checkDepth(depth: number) {
    const { maxDepth } = this.#options;
    if (this.#path.length + depth <= maxDepth) return;
    throw new Refusal("tooLarge", `The JSON is nested deeper than the limit of ${maxDepth} (line ${this.#line}).`);
  }

  #afterValue() {
    this.#expecting = this.#path.length > 0 ? "commaOrEnd" : "nothing";
  }

  /** Handles one character between pieces, and returns where to go on. */
  #readStructure(text: string, at: number): number {
    const code = text.charCodeAt(at);
    if (code === NEWLINE) this.#line++;
    if (isSpace(code)) return at + 1;
    if (this.#expecting === "nothing" && this.#options.manyRoots) this.#expecting = "value";
    const path = this.#path;
    const expecting = this.#expecting;
    const step = path.at(-1);
    const wantsValue = expecting === "value" || expecting === "valueOrEnd";
    const container = code === OPEN_ARRAY ? "array" : code === OPEN_OBJECT ? "object" : undefined;

    if (expecting.endsWith("OrEnd") && code === (typeof step === "number" ? CLOSE_ARRAY : CLOSE_OBJECT)) {
      path.pop();
      this.#afterValue();
    } else if (expecting === "commaOrEnd" && code === COMMA) {
      if (typeof step === "number") path[path.length - 1] = step + 1;
      this.#expecting = typeof step === "number" ? "value" : "key";
    } else if (expecting === "colon" && code === COLON) {
      this.#expecting = "value";
    } else if (wantsValue && container && this.#options.enter(path, container)) {
      this.#checkDepth(1);
      path.push(container === "array" ? 0 : "");
      this.#expecting = container === "array" ? "valueOrEnd" : "keyOrEnd";
    } else if (
      wantsValue ? container || /[-\d"tfn]/.test(text.charAt(at)) : expecting.startsWith("key") && code === QUOTE
    ) {
      const bare = !container && code !== QUOTE;
      this.#piece = { text: "", line: this.#line, depth: 0, nodes: 1, inString: false, escaped: false, bare };
      return at;
    } else {
      throw this.#broken(`${JSON.stringify(text.charAt(at))} was not expected`);
    }
    return at + 1;
  }

  /** Scans to the end of the open piece or of the text, and returns where to go on. */
  #continuePiece(text: string, start: number, pieces: JsonPiece[]): number {
    const piece = this.#piece;
    if (!piece) return start;
    let { depth, nodes, inString, escaped } = piece;
    let at = start;
    let complete = false;
    if (piece.bare) {
      while (at < text.length && !endsBareValue(text.charCodeAt(at))) at++;
      complete = at < text.length;
    }
    const { maxPieceLength, maxPieceNodes, subject } = this.#options;
    while (at < text.length && !complete && nodes <= maxPieceNodes) {
      let code = text.charCodeAt(at++);
      if (inString) {
        while (!escaped && code !== QUOTE && code !== BACKSLASH && at < text.length) code = text.charCodeAt(at++);
        if (escaped || code !== QUOTE) {
          escaped = !escaped && code === BACKSLASH;
          continue;
        }
        inString = false;
      } else if (code === QUOTE) inString = true;
      else if (code === COMMA) nodes++;
      else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
        this.#checkDepth(++depth);
        // Only the first value of a list has no comma before it. An empty list so counts twice.
        nodes++;
      } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) depth--;
      else if (code === NEWLINE) this.#line++;
      complete = !inString && depth === 0;
    }
    piece.text += text.slice(start, at);
    if (!complete) Object.assign(piece, { depth, nodes, inString, escaped });
    if (nodes > maxPieceNodes) {
      const what = this.#path.length > 0 || this.#options.manyRoots ? `The record at line ${piece.line}` : subject;
      throw new Refusal("tooLarge", `${what} holds more than the limit of ${maxPieceNodes} JSON values.`);
    }
    if (piece.text.length > maxPieceLength) {
      const message = `The record at line ${piece.line} is longer than the limit of ${maxPieceLength} characters.`;
      throw new Refusal("tooLarge", message);
    }
    if (complete) this.#finishPiece(piece.text, piece.line, pieces);
    return at;
  }

  #finishPiece(text: string, line: number, pieces: JsonPiece[]) {
    this.#piece = undefined;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch (error) {
      throw this.#broken(
        messageOf(error)
          .toWellFormed()
          .replace(/[\s\0]+/g, " "),
        line,
      );
    }
    if (this.#expecting.startsWith("key")) {
      this.#path[this.#path.length - 1] = String(value);
      this.#expecting = "colon";
    } else {
      pieces.push({ path: this.#path.slice(), value, line, length: text.length });
      this.#afterValue();
    }
  }
}

/** The pieces of a document, in the groups that each part of its text completes. */
export async function* splitJson(texts: AsyncIterable<string>, options: JsonSplitOptions): AsyncGenerator<JsonPiece[]> {
  const splitter = new JsonSplitter(options);
  for await (const text of texts) yield splitter.push(text);
  yield splitter.end();
}
