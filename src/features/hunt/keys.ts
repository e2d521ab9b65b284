// An owner's part of the hunting index. The server keeps none of it: it streams keys, and the hunter keeps them.
import { Readable } from "node:stream";
import { lastWrite, type Scope, viewOf } from "../../core/access/index.ts";
import { huntedValues } from "../../core/query/index.ts";
import { Address, Cidr, EmailAddress, File, Host, Url } from "../../values/indicators/indicator-types.ts";
import { INDEX_FORMAT, KeyWriter } from "../../values/scanning/keys.ts";
import { DAY, type Millis, SECOND, type Stamp } from "../../values/time.ts";

/** The types that can be told by their shape in a log. */
export const HUNTED_TYPES = [Address, Cidr, EmailAddress, File, Host, Url].map(({ name }) => name);

/** What a hunter holds. It has the key of every indicator as of `upTo`, and may have keys that are no longer needed. */
interface Holding {
  view: string;
  upTo: Stamp;
  /** When it last took the whole index. */
  wholeAt: Millis;
}

/** After this long the whole is sent again, which drops the keys of what has gone. */
const LONGEST_KEPT = DAY;

/** Encrypted, since the stamp would show when something was written that the hunter cannot see. */
const etagOf = ({ store }: Scope, holding: Holding) => `"${store.secrets.seal(JSON.stringify(holding))}"`;

function holdingIn({ store }: Scope, etag: string | undefined): Holding | undefined {
  try {
    return etag ? JSON.parse(store.secrets.open(etag.replace(/^(W\/)?"|"$/g, ""))) : undefined;
  } catch {
    return undefined;
  }
}

function keysOf(values: readonly string[]): Uint8Array {
  const writer = new KeyWriter();
  for (const value of values) {
    const tab = value.indexOf("\t");
    writer.add(value.slice(0, tab), value.slice(tab + 1));
  }
  return writer.bytes();
}

export interface IndexAnswer {
  etag: string;
  /** False if the keys are only those to add to what the hunter holds. */
  isWhole: boolean;
  /** Undefined if the hunter lacks nothing. */
  keys?: Readable;
}

/** `etag` is that of what the hunter holds. One that is of no use, for whatever reason, gets the whole index. */
export async function indexFor(scope: Scope, etag: string | undefined, includeInactive = false): Promise<IndexAnswer> {
  const view = [INDEX_FORMAT, scope.directory.installation.indicator_uuid, viewOf(scope), includeInactive].join(" ");
  const [held, upTo, now] = [holdingIn(scope, etag), await lastWrite(scope), Date.now()];
  // Keys from before this node started may be from before a restore, which brings back indicators with old stamps.
  const longest = Math.min(LONGEST_KEPT, process.uptime() * SECOND);
  const usable = held?.view === view && held.upTo <= upTo && Math.abs(now - held.wholeAt) < longest ? held : undefined;
  const answer = { etag: etagOf(scope, { view, upTo, wholeAt: usable?.wholeAt ?? now }), isWhole: !usable };
  if (usable?.upTo === upTo) return answer;

  const chunks = huntedValues(scope, { types: HUNTED_TYPES, includeInactive, after: usable?.upTo ?? 0 });
  const first = await chunks.next();
  if (first.done && usable) return answer;
  async function* keys() {
    if (!first.done) yield keysOf(first.value);
    for await (const chunk of chunks) yield keysOf(chunk);
  }
  return { ...answer, keys: Readable.from(keys(), { objectMode: false }) };
}
