// What the tests of traffic and of holds share.
import { TrafficSum } from "../../src/client/index.ts";
import { range } from "./helpers.ts";

export const DAY = 86_400_000;
const NOW = Math.floor(Date.now() / 1000) * 1000;

export const daysAgo = (days) => NOW - days * DAY;

/** A line of Squid's log. The proxy's own upstream is private, so the host is its only contact. */
export const proxied = (client, host, time = daysAgo(1)) =>
  `${(time / 1000).toFixed(3)} 12 ${client} TCP_MISS/200 640 GET http://${host}/ - FIRSTUP_PARENT/10.0.0.8 text/html\n`;

/** That many clients, from the one with the number `from`. */
export const clients = (count, from = 0) => range(count).map((at) => `10.7.${(at + from) >> 8}.${(at + from) & 255}`);

/** Each of the clients contacts its value once. */
export function contact(user, clientsByValue, time = daysAgo(1)) {
  const sum = new TrafficSum();
  for (const [value, its] of Object.entries(clientsByValue)) for (const client of its) sum.add(value, time, client);
  return user.client.traffic.add(sum);
}
