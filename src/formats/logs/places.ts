// The hosts and addresses that a log's fields name, and which of them lie outside our own network.

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = new RegExp(`^${OCTET}(?:\\.${OCTET}){3}$`);
const NAME = /^(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}$/;

function ipv6Of(text: string): string | undefined {
  if (!/^[\da-f:.]{2,45}$/.test(text) || !URL.canParse(`http://[${text}]`)) return undefined;
  const short = new URL(`http://[${text}]`).hostname.slice(1, -1);
  const mapped = /^::ffff:(\w+):(\w+)$/.exec(short)?.slice(1);
  return (
    mapped?.flatMap((group) => [Number.parseInt(group, 16) >> 8, Number.parseInt(group, 16) & 255]).join(".") ?? short
  );
}

/** The canonical host or address in a field, which may also have a port, a final dot or a whole URL. */
export function placeIn(field: string | undefined): string | undefined {
  if (!field || field.length < 2) return undefined;
  if (IPV4.test(field) || (field.length <= 253 && NAME.test(field))) return field;
  const authority = /^(?:[a-z][a-z\d+.-]{0,30}:\/\/)?(?:[^/?#@]*@)?([^/?#%\s]{1,300})/i.exec(field)?.[1]?.toLowerCase();
  if (!authority) return undefined;
  const [, bracketed, plain] = /^(?:\[(.*)\]|([^:]*?)\.?)(?::\d{1,5})?$/.exec(authority) ?? [];
  if (plain === undefined) return ipv6Of(bracketed ?? authority);
  return IPV4.test(plain) || (plain.length <= 253 && NAME.test(plain)) ? plain : undefined;
}

/** For a name that breaks the rules, as a tunnel's queries do: the longest end of it that keeps them. */
export function domainAbove(field: string | undefined): string | undefined {
  const labels = field?.slice(-250).toLowerCase().replace(/\.$/, "").split(".").slice(1) ?? [];
  return placeIn(labels.slice(labels.findLastIndex((label) => !/^[\w-]{1,63}$/.test(label)) + 1).join("."));
}

/** Tells a canonical address from a canonical name. */
export const isAddressPlace = (place: string) => place.includes(":") || IPV4.test(place);

const INSIDE_IPV4 =
  /^(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|22[4-9]|2[3-5]\d)\./;
const INSIDE_NAME = /\.(?:arpa|corp|home|internal|intranet|lan|local|localdomain|localhost)$/;

/** False for private, loopback, link-local and multicast addresses, and for names that only a local network has. */
export function isOutside(place: string): boolean {
  if (place.includes(":")) return /^[23][\da-f]{3}:/.test(place);
  return IPV4.test(place) ? !INSIDE_IPV4.test(place) : !INSIDE_NAME.test(place);
}
