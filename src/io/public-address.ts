import ipaddr from "ipaddr.js";
import { invalid } from "../values/errors.ts";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

/** False for loopback, private, link-local, shared and reserved addresses, however they are written. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === "unicast";
  // NAT64 carries the IPv4 address that it reaches in its last four bytes.
  if (address.match(ipaddr.IPv6.parseCIDR("64:ff9b::/96"))) {
    return isPublicAddress(address.toByteArray().slice(12).join("."));
  }
  return address.match(GLOBAL_UNICAST) && address.range() === "unicast";
}

export const privateAddressRefusal = (host: string) =>
  invalid(
    `${host} is a private or reserved address. To let the server reach it, an instance administrator must turn on the setting feedsAllowPrivate.`,
  );
