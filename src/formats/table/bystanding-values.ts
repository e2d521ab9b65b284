// Values that stand in a row of indicators without being accused: the other end of a connection, an address's network.
import ipaddr from "ipaddr.js";
import { Address, Cidr } from "../../values/indicators/indicator-types.ts";
import { toBlock } from "../../values/indicators/network.ts";
import { isDefanged, type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { plainName } from "../reading/type-names.ts";
import type { Column } from "./value-columns.ts";

/** The columns of a log's two ends. */
export interface Connection {
  source: number[];
  destination: number[];
  /** The sample shows one machine that calls several others. */
  isOutbound: boolean;
}

const SOURCE = /\b(src|source) ?(ip|addr|host|fqdn)/;
const DESTINATION = /\b(dst|dest|destination) ?(ip|addr|host|fqdn)/;

export function findConnection(columns: Column[]): Connection | undefined {
  const [source = [], destination = []] = [SOURCE, DESTINATION].map((end) =>
    columns.filter(({ name }) => end.test(plainName(name))),
  );
  if (!source[0] || !destination[0]) return undefined;
  return {
    source: source.map(({ index }) => index),
    destination: destination.map(({ index }) => index),
    isOutbound: new Set(source[0].cells).size === 1 && new Set(destination[0].cells).size > 1,
  };
}

function isInternal(cell: string): boolean {
  const found = recognise(cell);
  return found?.type === Address && /^(private|loopback|uniqueLocal)$/.test(ipaddr.parse(found.value.summary).range());
}

/** The columns of the end that is the sensor or the victim. An author who defangs a value accuses it all the same. */
export function innocentEnd({ source, destination, isOutbound }: Connection, cells: string[]): number[] {
  const [from = [], to = []] = [source, destination].map((end) => end.flatMap((index) => cells[index] || []));
  if (from.length === 0 || to.length === 0) return [];
  const callsOut = from.some(isInternal) || (to.some(isDefanged) && !from.some(isDefanged));
  const end = callsOut || (isOutbound && !to.some(isInternal)) ? source : destination;
  return end.filter((index) => !isDefanged(cells[index] ?? ""));
}

/** Whether a value is the network of an address in its row, and so only says where that address is. */
export function isNetworkOf({ type, value }: Recognised, others: Recognised[]): boolean {
  if (type !== Cidr) return false;
  const { bits, first, last } = toBlock(value.summary);
  return others.some((other) => {
    const address = other.type === Address && toBlock(other.value.summary);
    return address && address.bits === bits && address.first >= first && address.first <= last;
  });
}
