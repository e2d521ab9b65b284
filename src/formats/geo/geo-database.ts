// Reads .mmdb files in the layouts of MaxMind, DB-IP, IPinfo and ip-location-db.

import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { isAbsolute } from "node:path";
import { LRUCache } from "lru-cache";
import { Reader, type Response } from "maxmind";
import { invalid } from "../../values/errors.ts";
import { formatBlock, toBlock, widen } from "../../values/indicators/network.ts";
import { quote } from "../../values/text.ts";

/** Where each layout keeps a field. A filter matches any of them, and an answer gives the first. */
const PLACES = {
  countryCode: ["country.iso_code", "country_code", "country"],
  countryName: ["country.names.en", "country_name"],
  state: ["subdivisions.0.names.en", "subdivisions.0.iso_code", "state1", "region"],
  city: ["city.names.en", "city"],
  timezone: ["location.time_zone", "timezone"],
  organization: ["organization", "autonomous_system_organization", "traits.autonomous_system_organization", "as_name"],
  asn: ["autonomous_system_number", "traits.autonomous_system_number", "asn"],
};

export type GeoField = keyof typeof PLACES;
export type GeoValue = string | number;
export const GEO_FIELDS = Object.keys(PLACES) as GeoField[];

const PATHS = new Map(GEO_FIELDS.map((field) => [field, PLACES[field].map((place) => place.split("."))]));
const regionNames = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const isCountryCode = (value: GeoValue) => /^[A-Z]{2}$/.test(String(value));

function valuesIn(record: unknown, field: GeoField): GeoValue[] {
  const values = (PATHS.get(field) ?? [])
    .map((path) => path.reduce((inner, step) => Object(inner)[step], record))
    .filter((value): value is GeoValue => typeof value === "number" || (typeof value === "string" && value !== ""));
  if (field === "asn") return values.map((value) => Number(String(value).replace(/^AS/, ""))).filter(Boolean);
  if (field === "countryCode") return values.filter(isCountryCode);
  if (field !== "countryName") return values;
  return [...values, ...valuesIn(record, "countryCode").flatMap((code) => regionNames.of(String(code)) ?? [])];
}

/** A file does not list its fields, so this many networks of each address family are read to learn them. */
const SAMPLED_NETWORKS = 2000;

export class GeoDatabase {
  readonly digest: string;
  readonly #reader: Reader<Response>;
  readonly #values = new WeakMap<object, Partial<Record<GeoField, GeoValue[]>>>();
  readonly fields: ReadonlySet<GeoField>;

  constructor(bytes: Buffer) {
    this.digest = createHash("sha256").update(bytes).digest("base64");
    const cache = new LRUCache<string | number, object>({ max: 20_000 });
    this.#reader = new Reader(bytes, { cache });
    const records = [...new Set([...this.#firstRecords("0.0.0.0"), ...this.#firstRecords("2000::")])];
    this.fields = new Set(GEO_FIELDS.filter((field) => records.some((record) => valuesIn(record, field).length > 0)));
  }

  #covers(address: string): boolean {
    return this.#reader.metadata.ipVersion === 6 || !address.includes(":");
  }

  *#firstRecords(start: string): Generator<unknown> {
    let address = start;
    for (let count = 0; count < SAMPLED_NETWORKS && this.#covers(address); count++) {
      const [record, prefix] = this.#reader.getWithPrefixLength(address);
      yield record;
      const { bits, last } = widen(toBlock(address), prefix);
      if (last + 1n === 1n << BigInt(bits)) return;
      address = formatBlock({ bits, prefix: bits, first: last + 1n, last }).replace(/\/.*/, "");
    }
  }

  valuesOf(address: string, field: GeoField): GeoValue[] {
    const record = this.fields.has(field) && this.#covers(address) && this.#reader.get(address);
    if (!record || typeof record !== "object") return [];
    // Many addresses share a record, and naming a country is slow.
    const known = this.#values.get(record) ?? {};
    this.#values.set(record, known);
    known[field] ??= valuesIn(record, field);
    return known[field];
  }
}

const unusable = (path: string, cause: string) => invalid(`The geoDatabase ${quote(path)} cannot be used: ${cause}.`);

/** A text that changes when the file is replaced. */
export async function versionOfFile(path: string): Promise<string> {
  if (!isAbsolute(path)) throw unusable(path, "give its full path on the server");
  const file = await stat(path).catch(({ code }) => {
    throw unusable(path, code === "ENOENT" ? "there is no such file on the server" : `it cannot be read (${code})`);
  });
  if (!file.isFile()) throw unusable(path, "it is not a file");
  return `${file.ino} ${file.size} ${file.mtimeMs}`;
}

export async function readGeoDatabase(path: string): Promise<GeoDatabase> {
  const bytes = await readFile(path).catch(({ code }) => {
    throw unusable(path, `it cannot be read (${code})`);
  });
  let database: GeoDatabase;
  try {
    database = new GeoDatabase(bytes);
  } catch {
    throw unusable(path, "it is not a complete .mmdb file; unpack it if it is an archive");
  }
  if (database.fields.size === 0) throw unusable(path, `it has none of the fields ${GEO_FIELDS.join(", ")}`);
  return database;
}
