// What an owner shares says which owners it came through, and a feed skips what has been through its own owner. So
// servers that pull from each other, in any shape, cannot keep alive a value that its origin has withdrawn.
import { createHash } from "node:crypto";

/** The ids of the owners that passed a value on, in no order. What an owner has at first hand came through none. */
export type Via = readonly string[];

/** A value that has come through more owners than this is taken to be going round in a circle. */
const LONGEST_VIA = 32;

/** Names an owner to other servers, and tells nothing about it. A rename does not change it. */
export const viaIdOf = (installationUuid: string, ownerId: number) =>
  createHash("sha256").update(`via ${installationUuid} ${ownerId}`).digest("hex").slice(0, 16);

/** Anything that is not an id is ignored. */
export function withViaId(via: Via | undefined, id: string): Via | undefined {
  const isNew = /^[\da-f]{16}$/.test(id) && !via?.includes(id);
  return isNew && (via?.length ?? 0) <= LONGEST_VIA ? [...(via ?? []), id].sort() : via;
}

export const isEcho = (via: Via, ownId: string) => via.includes(ownId) || via.length > LONGEST_VIA;

/** MISP has no custom fields, but it keeps tags and passes them on. */
export const viaTag = (id: string) => `threatkeep:via="${id}"`;

export const idInViaTag = (tag: string) => /^threatkeep:via="(.*)"$/.exec(tag)?.[1];
