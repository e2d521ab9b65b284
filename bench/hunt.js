// A hunt through invented logs in four layouts, as a whole process, beside the tools that people would use without it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { range, valueAt } from "./data.js";

const command = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const PRINT_PEAK = `data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

const LAYOUTS = [
  ({ time, client, host, address, n }) =>
    `${time}.000123\tCq${n}x8Kd2mWp\t${client}\t${30000 + (n % 9999)}\t10.0.0.53\t53\tudp\t${n % 65536}\t0.000412\t${host}\t1\tC_INTERNET\t1\tA\t0\tNOERROR\tF\tF\tT\tT\t0\t${address}\t60.000000\tF`,
  ({ time, client, host, address, n }) =>
    `${time}.123    ${n % 700} ${client} TCP_MISS/200 ${n % 50000} GET http://${host}/static/main-${n % 311}.css?build=${n} - HIER_DIRECT/${address} text/css`,
  ({ time, client, host, address, n }) =>
    `{"timestamp":"${new Date(time * 1000).toISOString()}","flow_id":${n * 104729},"in_iface":"eth0","event_type":"tls","src_ip":"${client}","src_port":${30000 + (n % 9999)},"dest_ip":"${address}","dest_port":443,"proto":"TCP","tls":{"sni":"${host}","version":"TLS 1.3","ja3":{"hash":"${String(n % 200).padStart(32, "e")}"}}}`,
  ({ time, client, host, address, n }) =>
    `eventtime=${time}000000000 tz="+0000" type="traffic" subtype="forward" level="notice" srcip=${client} srcport=${30000 + (n % 9999)} dstip=${address} dstport=443 action="accept" policyid=3 hostname="${host}" sentbyte=${n % 7000} rcvdbyte=${n % 80000}`,
];

const HIT_EVERY = 5000;

/** Each line has a host and an address. Those of records far beyond `size` are not stored. */
function logLine(n, size) {
  const unstored = 4 * (size + 100_000 + (n % 50_021));
  const host = n % HIT_EVERY === 0 ? `www.${valueAt(n)}` : `www.site-${n % 50_021}.example`;
  const fields = {
    n,
    host,
    time: 1_790_000_000 + (n >> 5),
    client: `10.2.${n % 13}.${n % 251}`,
    address: addressAt(unstored + 1),
  };
  return `${LAYOUTS[(n >> 9) % LAYOUTS.length](fields)}\n`;
}

const addresses = new Map();
const addressAt = (n) => addresses.get(n) ?? addresses.set(n, valueAt(n)).get(n);

function timed(program, ...words) {
  const began = performance.now();
  const run = spawnSync(program, words, { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } });
  return { ...run, seconds: (performance.now() - began) / 1000 };
}

/** The log has as many lines as the server has indicators: `size`, a multiple of 25,000. */
export function measureHunt({ data }, scratch, size, report) {
  const [log, values] = [join(scratch, "mixed.log"), join(scratch, "values.txt")];
  for (let from = 0; from < size; from += 5000)
    appendFileSync(
      log,
      range(5000, from)
        .map((n) => logLine(n, size))
        .join(""),
    );
  const [first, later] = range(2).map(() =>
    timed(process.execPath, "--import", PRINT_PEAK, command, "hunt", log, "--data", data, "--json"),
  );
  for (const { stdout } of [first, later]) assert.equal(JSON.parse(stdout).hitCount, size / HIT_EVERY);

  writeFileSync(values, range(size).map(valueAt).join("\n"));
  // With fewer indicators, start-up is most of a hunt, and the target does not apply.
  const peers = (size >= 1_000_000 ? ["rg", "grep"] : [])
    .map((name) => timed(name, "-c", "-F", "-f", values, log))
    .filter(({ status }) => status === 0);
  const fastest = Math.min(...peers.map(({ seconds }) => seconds));
  const against = ({ seconds }, bound) =>
    peers.length > 0 ? [fastest / seconds, "of ripgrep or grep", ">=", bound] : [];
  const megabytes = statSync(log).size / 1e6;
  report("Hunt, fetching the index", megabytes / first.seconds, "MB/s", against(first, 3));
  report("Hunt", megabytes / later.seconds, "MB/s", against(later, 10));
  const peak = Math.max(...later.stderr.match(/\d+/g)) / 1024;
  report("A hunt's peak memory", peak, "MiB", [peak, "MiB", "<=", 256]);
}
