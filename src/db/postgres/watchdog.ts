// A network that drops packets closes nothing, and TCP would keep a caller waiting for a quarter of an hour. Time alone
// cannot tell that from a long query, so the server is asked over a new connection what it is doing.
import { CONNECT_TIMEOUT, type Connector, isCrowded } from "./connector.ts";
import { BACKEND_KEY, OWN_ROLE, type Session } from "./session.ts";

const WORKING = `select ${BACKEND_KEY} as key from pg_stat_activity
  where ${BACKEND_KEY} = any($1) and wait_event_type is distinct from 'Client'`;
// The other end may not know that the connection is lost, and would keep its locks.
const END = `select pg_terminate_backend(pid) from pg_stat_activity where ${BACKEND_KEY} = any($1)`;

const keysOf = (sessions: Session[]) => sessions.map(({ backend }) => backend.key);

export class Watchdog {
  readonly #timer: NodeJS.Timeout;
  /** What each session was waiting for in the last round, and whether the server was idle on it then. */
  #last = new Map<Session, { wait?: string; wasIdle: boolean }>();
  #isChecking = false;

  constructor(
    private readonly sessions: ReadonlySet<Session>,
    private readonly connector: Connector,
    interval: number,
  ) {
    this.#timer = setInterval(() => this.#round(), interval).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #round(): Promise<void> {
    if (this.#isChecking) return;
    const before = this.#last;
    this.#last = new Map([...this.sessions].map((session) => [session, { wait: session.wait, wasIdle: false }]));
    const isStalled = (session: Session) => session.wait !== undefined && session.wait === before.get(session)?.wait;
    const stalled = [...this.sessions].filter(isStalled);
    if (stalled.length === 0) return;

    this.#isChecking = true;
    let probe: Session | undefined;
    let deadline: NodeJS.Timeout | undefined;
    try {
      probe = await this.connector.connect(`set ${OWN_ROLE}`);
      deadline = setTimeout(() => probe?.cut(), CONNECT_TIMEOUT);
      const working = (await probe.query(WORKING, [keysOf(stalled)])).rows.map(({ key }) => key);
      const idle = stalled.filter((session) => isStalled(session) && !working.includes(session.backend.key));
      for (const session of idle) this.#last.set(session, { wait: session.wait, wasIdle: true });
      // The first time, the answer may just be on its way.
      const lost = idle.filter((session) => before.get(session)?.wasIdle);
      this.#giveUp(lost);
      if (lost.length > 0) await probe.query(END, [keysOf(lost)]).catch(() => {});
    } catch (error) {
      if (!isCrowded(error)) this.#giveUp(stalled.filter(isStalled));
    } finally {
      clearTimeout(deadline);
      probe?.close();
      this.#isChecking = false;
    }
  }

  #giveUp(lost: Session[]): void {
    if (lost.length === 0) return;
    for (const session of lost) session.cut();
    // The others may have gone the same way, and each would cost its next caller the same wait.
    for (const session of this.sessions) session.isRetired = true;
  }
}
