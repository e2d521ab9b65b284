// A line of a log, read by the table of layouts. It needs nothing of Node.js, so the console uses it too.
import type { Millis } from "../../values/time.ts";
import { fieldsOf, Header, labelledFields, WRAPPED } from "./fields.ts";
import { type Fields, NAMED_LAYOUTS, type NamedLayout, type Parts, PLACED_LAYOUTS } from "./layouts.ts";
import { domainAbove, isAddressPlace, isOutside, placeIn } from "./places.ts";
import { findTime } from "./times.ts";

export interface LogEntry {
  /** The product whose layout the line has. A line of no known layout may still have a time. */
  layout?: string;
  time?: Millis;
  /** Who began the connection or asked the question: a canonical address, or a computer's name. */
  client?: string;
  /** The outside hosts and addresses that the client connected to or resolved: canonical, and each once. */
  contacted: string[];
  /** The URL that was asked for. It has no scheme if the log gives none. */
  url?: string;
}

/** Layouts are told from this much of a line, which bounds the time that a hostile line can take. */
const TELLING_LENGTH = 16 * 1024;
/** A bare header stands among the first lines of a file, below a title at most. */
export const HEADER_LINES = 5;

/** Windows, and CloudTrail's download, write one event as many lines, each with one field. */
export const isEventField = (line: string) =>
  /^\s*(?:<Data Name=|<Computer>|[A-Z][A-Za-z0-9]+: )|^\s+"\w+": /.test(line);

/** Such an event starts with one of these, and then gives its time and its client, which hold for its later lines. */
const EVENT_STARTS = ["Computer", "eventVersion"];
const EVENT_TIMES = ["UtcTime", "eventTime"];
const CARRIED = [...EVENT_TIMES, "Computer", "SourceIp", "sourceIPAddress"];
/** Whether a line may say something of the later lines of its event. */
export const TELLS_OF_EVENT = new RegExp([...EVENT_STARTS, ...CARRIED].join("|"));

/** A line as a container runtime keeps it, or as grep prints it after its file's name. */
const PREFIXED = /^(?:\S{20,40} std(?:out|err) F |[\w./-]{1,200}\.(?:log|json)[\w.-]{0,30}:)(.+)/;

function urlOf({ host, server, port, path, query }: Parts): string | undefined {
  if (!path || path === "-") return undefined;
  // CEF escapes each equals sign in a value.
  const rest =
    query && !path.includes("?") ? `${path}${query.startsWith("?") ? "" : "?"}${query}` : path.replaceAll("\\=", "=");
  if (!path.startsWith("/")) return path.includes("/") ? rest : undefined;
  const authority = host && host !== "-" ? host : server?.includes(":") ? `[${server}]` : server;
  const addsPort = port && port !== "80" && port !== "443" && !/:\d+$/.test(authority ?? "");
  return authority && `${authority}${addsPort ? `:${port}` : ""}${rest}`;
}

function contactedIn(parts: Parts, client: string | undefined): string[] {
  const server = placeIn(parts.server);
  // A visitor from outside to a server of ours.
  if (client && server && isAddressPlace(client) && isOutside(client) && !isOutside(server)) return [];
  const places = [
    placeIn(parts.host) ?? domainAbove(parts.host),
    parts.path?.[0] === "/" ? undefined : placeIn(parts.path),
    server,
  ];
  if (parts.answers)
    for (const answer of parts.answers.split(/[,;] ?/, 64)) places.push(placeIn(answer.replace(/^type: +\d+ /, "")));
  return places.filter(
    (place, index): place is string => !!place && places.indexOf(place) === index && isOutside(place),
  );
}

/** Turns the ends of an answer round, so that the client is the one who asked. */
function asAsked(parts: Parts): Parts {
  const { client, server, port, clientPort } = parts;
  // A client's port is picked from the high ones, and a server's is one of the first thousand, or at least much lower.
  const isAnswer =
    Number(clientPort) > 0 && Number(clientPort) < (Number(port) >= 32_768 ? 10_000 : 1024) && Number(port) >= 1024;
  return isAnswer ? { ...parts, client: server, server: client, port: clientPort } : parts;
}

function partsBy(layout: NamedLayout, fields: Fields): Parts {
  const first = (names?: readonly string[]) => {
    for (const name of names ?? []) if (fields.has(name)) return fields.get(name);
    return undefined;
  };
  const { time, client, server, host, port, clientPort, path, query, answers } = layout.fields;
  const parts = {
    time: first(time),
    client: first(client),
    server: first(server),
    host: first(host),
    port: first(port),
    clientPort: first(clientPort),
    path: first(path),
    query: first(query),
    answers: first(answers),
  };
  layout.adjust?.(parts, fields);
  return parts;
}

/** Reads the lines of one log, in their order. It keeps what earlier lines say of later ones, such as a header. */
export class EntryReader {
  #header?: Header;
  #lines = 0;
  /** The fields so far of an event that has a line for each. */
  #event?: Map<string, string>;

  /** `now` settles the year of a time that has none. A file's last change is a better guide than the clock. */
  constructor(readonly now?: Millis) {}

  read(whole: string): LogEntry {
    const line = whole.charCodeAt(0) === 0xfeff ? whole.slice(1) : whole;
    const mayBeHeader = ++this.#lines <= HEADER_LINES && !this.#header;
    if (mayBeHeader || line[0] === "#") {
      const header = Header.in(line.slice(0, TELLING_LENGTH), mayBeHeader);
      this.#header = header ?? this.#header;
      if (header || line[0] === "#") return { contacted: [] };
    }
    return this.#entryOf(line, true);
  }

  #entryOf(line: string, mayBeWrapped: boolean): LogEntry {
    const start = line.slice(0, TELLING_LENGTH);
    const known =
      this.#named(this.#header?.fieldsOf(start), start) ??
      (line[0] === "{" ? undefined : (this.#ofEvent(start) ?? this.#placed(start)));
    const fields = known ? undefined : fieldsOf(line);
    const entry = known ?? this.#named(fields, start);
    if (entry) return entry;
    const time = this.#timeOf(fields?.get(WRAPPED.time)) ?? this.#timeOf(start.slice(0, 1000));
    const text = mayBeWrapped && (fields?.get(WRAPPED.line)?.trimEnd() ?? PREFIXED.exec(start)?.[1]);
    const inner = text ? this.#entryOf(text, false) : undefined;
    return inner?.layout ? { ...inner, time: inner.time ?? time } : { time: time ?? inner?.time, contacted: [] };
  }

  /** For a caller that skips lines, so that no line gets the time of an earlier event. */
  endEvent(): void {
    this.#event = undefined;
  }

  /** Each line of such an event has the event's time and client, and only its own contact. */
  #ofEvent(line: string): LogEntry | undefined {
    if (!isEventField(line)) return undefined;
    const fields = labelledFields(line);
    const isSecondTime = EVENT_TIMES.some((name) => fields.has(name) && (this.#event?.has(name) ?? true));
    if (isSecondTime || EVENT_STARTS.some((name) => fields.has(name))) this.#event = new Map();
    for (const name of CARRIED) {
      const value = fields.get(name) ?? this.#event?.get(name);
      if (value) for (const kept of [fields, this.#event]) kept?.set(name, value);
    }
    return this.#named(fields, line);
  }

  #placed(line: string): LogEntry | undefined {
    for (const layout of PLACED_LAYOUTS) {
      const parts = layout.pattern.exec(line)?.groups;
      if (parts) return this.#entry(layout, parts, line);
    }
    return undefined;
  }

  #named(fields: Fields | undefined, line: string): LogEntry | undefined {
    const layout = fields && NAMED_LAYOUTS.find(({ marks }) => marks.some((mark) => fields.has(mark)));
    return layout && this.#entry(layout, partsBy(layout, fields), line);
  }

  #entry(layout: Pick<NamedLayout, "name" | "isUtc" | "isInbound">, written: Parts, line: string): LogEntry {
    const parts = written.clientPort ? asAsked(written) : written;
    const client = placeIn(parts.client) ?? /^[a-z][\w-]{0,62}$/i.exec(parts.client ?? "")?.[0].toLowerCase();
    return {
      layout: layout.name,
      time:
        this.#timeOf(parts.zone ? parts.time + parts.zone : parts.time, layout.isUtc) ??
        this.#timeOf(line.slice(0, 1000)),
      client,
      contacted: layout.isInbound ? [] : contactedIn(parts, client),
      url: urlOf(parts),
    };
  }

  #timeOf(text: string | undefined, isUtc?: boolean): Millis | undefined {
    return text ? findTime(text, this.now ?? Date.now(), isUtc) : undefined;
  }
}
