// Reads the address of a database as psql does: a URL or keyword=value pairs, then a service file, then PG variables.
// No message repeats a value, since a misplaced character can put a part of the password into any of them.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { unescape as decode } from "node:querystring";

/** The keywords that have an effect, each with the variable that gives its default. */
const KEYWORDS = {
  host: "PGHOST",
  hostaddr: "PGHOSTADDR",
  port: "PGPORT",
  dbname: "PGDATABASE",
  user: "PGUSER",
  password: "PGPASSWORD",
  passfile: "PGPASSFILE",
  service: "PGSERVICE",
  options: "PGOPTIONS",
  application_name: "PGAPPNAME",
  fallback_application_name: "",
  connect_timeout: "PGCONNECT_TIMEOUT",
  target_session_attrs: "PGTARGETSESSIONATTRS",
  channel_binding: "PGCHANNELBINDING",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  sslpassword: "",
  sslcrl: "PGSSLCRL",
  sslnegotiation: "PGSSLNEGOTIATION",
  ssl_min_protocol_version: "PGSSLMINPROTOCOLVERSION",
  // These are the driver's own, and psql does not know them.
  ssl: "",
  uselibpqcompat: "",
  statement_timeout: "",
  query_timeout: "",
};

export type Settings = Partial<Record<keyof typeof KEYWORDS, string>>;

export interface Host {
  /** A name, an IP address, or the folder of a socket. */
  host: string;
  port: number;
  /** What the certificate must name, if `hostaddr` made that differ from `host`. */
  name?: string;
}

export interface Address {
  hosts: Host[];
  settings: Settings;
  /** The keywords that were given and have no effect. */
  ignored: string[];
}

type Pairs = Record<string, string | undefined>;

const URL_FORM = /^postgres(?:ql)?:\/\/(?:([^/?:]*)(?::([^/?]*))?@)?([^/?]*)(?:\/([^?#]*))?(?:\?([^#]*))?/;
const HOST_AND_PORT = /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/;
const PAIR = /\s*(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(?!')((?:[^\s\\]|\\.)*))\s*/gy;

const withoutEmpty = (pairs: Pairs) => Object.fromEntries(Object.entries(pairs).filter(([, value]) => value));

function fromUrl([, user = "", password = "", servers = "", dbname = "", query]: RegExpExecArray): Pairs {
  const hosts = servers.split(",").map((server) => HOST_AND_PORT.exec(server) ?? []);
  return {
    user: decode(user),
    password: decode(password),
    dbname: decode(dbname),
    host: hosts.map(([, inBrackets, plain = ""]) => decode(inBrackets ?? plain)).join(),
    port: hosts.map(([, , , port]) => port).join(),
    ...withoutEmpty(Object.fromEntries(new URLSearchParams(query))),
  };
}

function fromPairs(text: string): Pairs {
  const pairs = [...text.matchAll(PAIR)];
  if (pairs.map(([whole]) => whole).join("") !== text) {
    throw new Error("its address must start with postgres://, or be pairs such as host=db dbname=threatkeep");
  }
  return Object.fromEntries(pairs.map(([, key, quoted, bare]) => [key, (quoted ?? bare)?.replace(/\\(.)/g, "$1")]));
}

function fromService(name: string, file = join(homedir(), ".pg_service.conf")): Pairs {
  const sections = readFileSync(file, "utf8").split(/^[ \t]*\[/m);
  const section = sections.find((text) => text.startsWith(`${name}]`));
  if (!section) throw new Error(`${file} does not define its service`);
  return Object.fromEntries([...section.matchAll(/^[ \t]*(\w+)=(.*?)\s*$/gm)].map(([, key, value]) => [key, value]));
}

/** The driver takes no host to mean localhost, and psql takes it to mean the usual socket. So both are tried. */
const LOCAL = ["localhost", process.platform === "linux" ? "/var/run/postgresql" : "/tmp"];

function hostsOf(settings: Settings): Host[] {
  const listIn = (text = "") => (text ? text.split(",").map((part) => part.trim()) : []);
  const [names, addresses, ports] = [listIn(settings.host), listIn(settings.hostaddr), listIn(settings.port)];
  const count = Math.max(1, names.length, addresses.length);
  const fits = ({ length }: string[]) => length === 0 || length === count;
  if (!fits(names) || !fits(addresses) || !(fits(ports) || ports.length === 1)) {
    throw new Error("its lists of host, hostaddr and port must have the same length, unless there is only one port");
  }
  return Array.from({ length: count }, (_, index): Host[] => {
    const [name, address, port] = [names[index], addresses[index], Number((ports[index] ?? ports[0]) || 5432)];
    if (!Number.isInteger(port) || port < 1 || port > 65535) {
      throw new Error("its port must be a number from 1 to 65535. In a URL, percent-encode a password's / and ?");
    }
    if (address) return [{ host: address, port, name: name || undefined }];
    return (name ? [name] : LOCAL).map((host) => ({ host, port }));
  }).flat();
}

const SSL_AS_MODE: Pairs = { "0": "disable", false: "disable", "no-verify": "no-verify" };

export function readAddress(text: string, env: Pairs = process.env): Address {
  const url = URL_FORM.exec(text.trim());
  const given = withoutEmpty(url ? fromUrl(url) : fromPairs(text));
  // The driver turns TLS on for any of these, whatever PGSSLMODE says.
  if (given.sslrootcert === "system") given.sslmode ??= "verify-full";
  if (given.ssl || given.sslrootcert || given.sslcert || given.sslnegotiation === "direct") {
    given.sslmode ??= SSL_AS_MODE[given.ssl ?? ""] ?? (env.PGSSLMODE?.startsWith("verify") ? env.PGSSLMODE : "require");
  }
  const service = given.service ?? env.PGSERVICE;
  const stated = { ...(service && withoutEmpty(fromService(service, env.PGSERVICEFILE))), ...given };
  const defaults = Object.fromEntries(Object.entries(KEYWORDS).map(([keyword, variable]) => [keyword, env[variable]]));
  const settings: Settings = { ...withoutEmpty(defaults), ...stated };
  const ignored = Object.keys(stated).filter((keyword) => !Object.hasOwn(KEYWORDS, keyword));
  return { hosts: hostsOf(settings), settings, ignored };
}
