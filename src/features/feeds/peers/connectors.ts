// A connector pulls from a server that gives its content in pieces. These rules say which one a feed needs, if any.
import { CONNECTORS } from "../schema.ts";

export type Connector = (typeof CONNECTORS)[number];

/** The format in which each connector's copy is read. */
export const FORMAT_OF_COPY = { taxii: "stix2", "misp-feed": "misp", "misp-server": "misp" } as const;

export const connectorNamed = (format?: string) => CONNECTORS.find((name) => name === format?.toLowerCase());

const COLLECTION = /\/collections\/[^/]+(\/objects)?\/?$/;

/** A feed that names the format of a file is that one file, whatever its address looks like. */
export function connectorFor({ pathname }: URL, format?: string): Connector | undefined {
  if (format) return connectorNamed(format);
  if (pathname.endsWith("/manifest.json")) return "misp-feed";
  return COLLECTION.test(pathname) ? "taxii" : undefined;
}

/** Such an address may be a MISP feed's folder, which only its manifest can show. */
export const mayBeFolder = ({ pathname, search }: URL) => !search && !/\.\w{1,5}$/.test(pathname);

/** The address of `name` inside the folder that `url` names. Its credentials and its query stay. */
export function inside(url: URL, name: string): URL {
  const target = new URL(url);
  target.pathname = `${url.pathname.replace(/\/?$/, "/")}${name}`;
  return target;
}

/** The same address, without this end of its path. */
export function without(url: URL, end: RegExp): URL {
  const target = new URL(url);
  target.pathname = url.pathname.replace(end, "");
  return target;
}
