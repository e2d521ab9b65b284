// Finds the server to use among the hosts of an address, and connects to it.
import { userInfo } from "node:os";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { messageOf } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import { markUnreachable } from "../outage.ts";
import type { Address, Host } from "./address.ts";
import { type Backend, describeBackend, hangUp, Session, socketOf } from "./session.ts";
import { expectsSafety, tlsAttempts, weaknessOf } from "./tls.ts";

// Read big integers as numbers, as SQLite does. Ids, stamps, counts and sums all fit into a double.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

interface Target {
  suits(backend: Backend): boolean;
  /** Another server will do if none suits. */
  isWish?: boolean;
}

/** By target_session_attrs. To psql, "any" is the first server that answers, but a node needs to write. */
const TARGETS: Record<string, Target> = {
  any: { suits: ({ isReadOnly }) => !isReadOnly, isWish: true },
  "read-write": { suits: ({ isReadOnly }) => !isReadOnly },
  "read-only": { suits: ({ isReadOnly }) => isReadOnly },
  primary: { suits: ({ isStandby }) => !isStandby },
  standby: { suits: ({ isStandby }) => isStandby },
  "prefer-standby": { suits: ({ isStandby }) => isStandby, isWish: true },
};

/** For each host, unless the address has a connect_timeout. */
export const CONNECT_TIMEOUT = 10 * SECOND;

const TOO_MANY_CONNECTIONS = "53300";
const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** The server is there, but has no room for another connection. */
export const isCrowded = (error: unknown) =>
  error instanceof AggregateError && error.errors.some((cause) => codeOf(cause) === TOO_MANY_CONNECTIONS);

export class Connector {
  readonly #target: Target;
  readonly #verified = new Set<Host>();
  readonly #warned = new Set<string>();
  /** The host that suited last comes first, so that a dead one delays only the connections that find it dead. */
  #hosts: Host[];

  constructor(
    private readonly address: Address,
    private readonly warn: (warning: string) => void,
  ) {
    const { target_session_attrs = "any", passfile } = address.settings;
    const target = Object.hasOwn(TARGETS, target_session_attrs) && TARGETS[target_session_attrs];
    if (!target) throw new Error(`its target_session_attrs must be one of: ${Object.keys(TARGETS).join(", ")}`);
    [this.#target, this.#hosts] = [target, address.hosts];
    // The driver takes the password file only from here.
    if (passfile) process.env.PGPASSFILE = passfile;
    if (address.ignored.length > 0) warn(`THREATKEEP_DATABASE_URL: ${address.ignored.join(", ")} has no effect.`);
  }

  /** `setUp` is run on the new connection. */
  async connect(setUp: string): Promise<Session> {
    const [errors, reasons]: [unknown[], Set<string>] = [[], new Set()];
    let secondBest: Session | undefined;
    for (const host of this.#hosts) {
      const noteFailure = (error: unknown) => {
        errors.push(error);
        reasons.add(`${host.host}:${host.port}: ${messageOf(error) || codeOf(error)}`);
      };
      const session = await this.#connectTo(host, setUp, noteFailure);
      if (!session) continue;
      if (this.#target.suits(session.backend)) {
        secondBest?.close();
        this.#hosts = [host, ...this.address.hosts.filter((other) => other !== host)];
        return session;
      }
      noteFailure(new Error(`it is not ${this.address.settings.target_session_attrs}`));
      if (this.#target.isWish && !secondBest) secondBest = session;
      else session.close();
    }
    const failure = new AggregateError(errors, [...reasons].join("; "));
    // A primary that is merely full is no reason to move to a standby.
    if (secondBest && !isCrowded(failure)) return secondBest;
    secondBest?.close();
    throw markUnreachable(failure);
  }

  async #connectTo(host: Host, setUp: string, noteFailure: (error: unknown) => void): Promise<Session | undefined> {
    const { settings } = this.address;
    for (const ssl of tlsAttempts(settings, host, this.#verified.has(host))) {
      // Without a listener, a lost connection would end the process.
      const client = this.#clientFor(host, ssl).on("error", () => {});
      const timeout = Math.max(0, Number(settings.connect_timeout) * SECOND) || CONNECT_TIMEOUT;
      const silence = new Error(`it did not answer within ${timeout / SECOND} seconds`);
      const timer = setTimeout(() => socketOf(client).destroy(silence), timeout);
      try {
        await client.connect();
        this.#checkSafety(host, client);
        await client.query(setUp);
        return new Session(client, await describeBackend(client));
      } catch (error) {
        hangUp(client);
        noteFailure(error);
        // Other TLS options cannot help if nobody is there.
        if (error === silence || socketOf(client).bytesWritten === 0) break;
      } finally {
        clearTimeout(timer);
      }
    }
    return undefined;
  }

  #clientFor({ host, port }: Host, ssl: ConnectionOptions | false): pg.Client {
    const { user, dbname, password, options, application_name, ...settings } = this.address.settings;
    return new pg.Client({
      ...{ host, port, ssl, types, password, options, application_name },
      user: user ?? pg.defaults.user ?? userInfo().username,
      database: dbname,
      fallback_application_name: settings.fallback_application_name ?? "threatkeep",
      enableChannelBinding: ssl !== false && settings.channel_binding === "require",
      sslnegotiation: ssl && settings.sslnegotiation === "direct" ? "direct" : "postgres",
      statement_timeout: Number(settings.statement_timeout) || undefined,
      query_timeout: Number(settings.query_timeout) || undefined,
      keepAlive: true,
    });
  }

  #checkSafety(host: Host, client: pg.Client): void {
    const { settings } = this.address;
    if (!expectsSafety(settings, host)) return;
    const weakness = weaknessOf(socketOf(client), host);
    if (!weakness) return void this.#verified.add(host);
    const warning = `The connection to PostgreSQL at ${host.host}:${host.port} ${weakness}, which sslmode=${settings.sslmode} allows. To refuse an impostor, give sslmode=verify-full, and sslrootcert for a private authority.`;
    if (!this.#warned.has(warning)) this.warn(warning);
    this.#warned.add(warning);
  }
}
