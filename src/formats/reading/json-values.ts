// Helpers for JSON from elsewhere, in which any field may be missing or of another type.

import { type JsonPiece, JsonSplitter } from "../../io/json-stream.ts";
import { attempt, Refusal } from "../../values/errors.ts";
import type { ImportFile } from "./format.ts";

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);
export const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? `${value}` : "");
export const textsOf = (value: unknown) => listOf(value).map(textOf);

export const isJson = ({ head }: ImportFile) => /^\s*(\{\s*["}]|\[\s*([{"\]]|\[\s*["\d]))/.test(head);

/** One whole document on the first line, and another on the next. */
export const isJsonLines = ({ head }: ImportFile) => /^\s*\{.*\}[ \t]*\n\s*\{/.test(head);

const outlines = new WeakMap<ImportFile, JsonPiece[]>();

/** The first scalars of a JSON file with their paths, which tell one kind of JSON from another. */
export function outlineOf(file: ImportFile): JsonPiece[] {
  let outline = outlines.get(file);
  if (!outline) {
    outline = [];
    const splitter = new JsonSplitter({ enter: () => true, manyRoots: true });
    for (let at = 0; isJson(file) && at < file.head.length && outline.length < 1000; at += 256) {
      const pieces = attempt(() => splitter.push(file.head.slice(at, at + 256)));
      if (pieces instanceof Refusal) break;
      outline.push(...pieces);
    }
    outlines.set(file, outline);
  }
  return outline;
}

/** Whether the start of the file has a field at a path, written as `objects.0.type`. */
export const hasField = (file: ImportFile, path: RegExp, value = /(?:)/) =>
  outlineOf(file).some((piece) => path.test(piece.path.join(".")) && value.test(String(piece.value)));
