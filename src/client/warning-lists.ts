import type * as schema from "../features/warning-lists/schema.ts";
import type { ResultOf } from "../values/entities.ts";
import { path, type RequestOptions, type Transport } from "./transport.ts";

type Answer = Required<ResultOf<typeof schema.WarningList>>;

/** A warning list, with what became of the lines that it was given. */
export type SavedWarningList = schema.WarningList & Omit<Answer, "warningList">;
export type RefreshedWarningList = Omit<SavedWarningList, "removedFromLists">;

export interface WarningListSettings {
  name?: string;
  description?: string;
  type?: string;
  /** Answers as if the list had been stored, and stores nothing. */
  dryRun?: boolean;
}

export interface WarningListSource {
  /** A duration, such as "1d". */
  every?: string;
  /** Lines such as "Auth-Key: 123". */
  header?: string[];
}

export class WarningLists {
  constructor(private readonly transport: Transport) {}

  async #call(method: string, target: string, options?: RequestOptions): Promise<SavedWarningList> {
    const { warningList, ...outcome } = await this.transport.data<Answer>(method, target, options);
    return { ...warningList, ...outcome };
  }

  list(): Promise<schema.WarningList[]> {
    return this.transport.all("/v2/warningLists");
  }

  /** Each entry in its normalised form, with its comment if it has one. */
  async *entries(name: string): AsyncGenerator<{ entry: string; comment?: string }> {
    const resultLimit = 10_000;
    for (let resultStart = 0; ; resultStart += resultLimit) {
      const page = await this.transport.data<ResultOf<typeof schema.WarningListEntry.list>>(
        "GET",
        path`/v2/warningLists/${name}/entries`,
        { query: { resultStart, resultLimit } },
      );
      const commented = new Map(page.comments?.map((one) => [one.entry, one]));
      for (const entry of page.entry) yield commented.get(entry) ?? { entry };
      if (page.entry.length < resultLimit) return;
    }
  }

  /** `content` is text, a buffer or a stream. A list of the same name is replaced. */
  add(content: RequestOptions["body"], query: WarningListSettings & { fileName?: string } = {}) {
    const body = typeof content === "string" ? Buffer.from(content) : content;
    return this.#call("POST", "/v2/warningLists", { body, query: { ...query } });
  }

  /** The server fetches the list at once, and then on a schedule. */
  addFromUrl(url: string, { dryRun, ...body }: WarningListSettings & WarningListSource & { force?: boolean } = {}) {
    return this.#call("POST", "/v2/warningListSources", { body: { ...body, url }, query: { dryRun } });
  }

  /** Creates the list if there is none. An entry may have a comment, as in "192.0.2.1 # our gateway". */
  addEntries(name: string, entries: string[], { dryRun, ...body }: Omit<WarningListSettings, "name"> = {}) {
    return this.#call("POST", path`/v2/warningLists/${name}/entries`, {
      body: { ...body, entries },
      query: { dryRun },
    });
  }

  removeEntries(name: string, entries: string[]) {
    return this.#call("DELETE", path`/v2/warningLists/${name}/entries`, { query: { entry: entries } });
  }

  /** `replaced` says whether the entries changed. `force` accepts an answer that is in doubt. */
  refresh(name: string, query: { force?: boolean } = {}): Promise<RefreshedWarningList> {
    return this.#call("POST", path`/v2/warningLists/${name}/refresh`, { query });
  }

  change(
    name: string,
    body: { name?: string; description?: string; url?: string } & WarningListSource,
  ): Promise<schema.WarningList> {
    return this.#call("PUT", path`/v2/warningLists/${name}`, { body });
  }

  async remove(name: string): Promise<void> {
    await this.transport.request("DELETE", path`/v2/warningLists/${name}`);
  }
}
