import { path, type RequestOptions, type Transport } from "./transport.ts";
import type { Attribute, AttributeInput, Item, ListOptions, ReadOptions, SecurityLabel, Tag } from "./types.ts";

const entityOf = <T>(data: object) => Object.values(data)[0] as T;

/** One item. Making the handle sends nothing. */
export class ItemHandle<T extends Item, Input> {
  constructor(
    private readonly api: Transport,
    /** The item's path after /v2. */
    readonly path: string,
  ) {}

  #at(rest = ""): string {
    return `/v2${this.path}${rest}`;
  }

  async get(query?: ReadOptions): Promise<T> {
    return entityOf(await this.api.data("GET", this.#at(), { query }));
  }

  /** Changes only the fields that are given. "" clears one. */
  async update(body: { [Name in keyof Input]?: Input[Name] | "" }): Promise<T> {
    return entityOf(await this.api.data("PUT", this.#at(), { body, query: { partial: true } }));
  }

  async delete(): Promise<void> {
    await this.api.request("DELETE", this.#at());
  }

  tags(): Promise<Tag[]> {
    return this.api.all(this.#at("/tags"));
  }

  async addTag(name: string): Promise<void> {
    await this.api.request("POST", this.#at(path`/tags/${name}`));
  }

  async removeTag(name: string): Promise<void> {
    await this.api.request("DELETE", this.#at(path`/tags/${name}`));
  }

  labels(): Promise<SecurityLabel[]> {
    return this.api.all(this.#at("/securityLabels"));
  }

  async addLabel(name: string): Promise<void> {
    await this.api.request("POST", this.#at(path`/securityLabels/${name}`));
  }

  async removeLabel(name: string): Promise<void> {
    await this.api.request("DELETE", this.#at(path`/securityLabels/${name}`));
  }

  attributes(): Promise<Attribute[]> {
    return this.api.all(this.#at("/attributes"));
  }

  async addAttribute(body: AttributeInput): Promise<Attribute> {
    return entityOf(await this.api.data("POST", this.#at("/attributes"), { body }));
  }

  async removeAttribute(id: number): Promise<void> {
    await this.api.request("DELETE", this.#at(path`/attributes/${id}`));
  }

  /** Withdraws one observation of an indicator or, without an id, all of your own. */
  async withdrawObservations(id?: number): Promise<void> {
    await this.api.request("DELETE", this.#at(id === undefined ? "/observations" : path`/observations/${id}`));
  }

  async withdrawFalsePositives(): Promise<void> {
    await this.api.request("DELETE", this.#at("/falsePositive"));
  }

  /** Takes a wrong hash off a File, and gives the File as it is then. */
  async removeHash(name: "md5" | "sha1" | "sha256"): Promise<T> {
    return entityOf(await this.api.data("DELETE", this.#at(path`/hashes/${name}`)));
  }

  /** The items of a collection that are associated with this one. */
  associated<Other extends Item>(collection: Collection<Other, never>, query?: ListOptions): AsyncGenerator<Other> {
    return this.api.list(this.#at(collection.path), query);
  }

  async link(other: { path: string }): Promise<void> {
    await this.api.request("POST", this.#at(other.path));
  }

  async unlink(other: { path: string }): Promise<void> {
    await this.api.request("DELETE", this.#at(other.path));
  }
}

interface CreateOptions extends Pick<RequestOptions, "idempotencyKey"> {
  /** The id of an indicator, group or task to link the new one to. Both are done, or neither. */
  linkTo?: number;
}

/** The items under one path, such as all hosts. */
export class Collection<T extends Item, Input> {
  constructor(
    private readonly api: Transport,
    /** The collection's path after /v2. */
    readonly path: string,
  ) {}

  list(query?: ListOptions): AsyncGenerator<T> {
    return this.api.list(`/v2${this.path}`, query);
  }

  async count(query?: ListOptions): Promise<number> {
    const options = { query: { ...query, resultLimit: 1 } };
    return (await this.api.data<{ resultCount: number }>("GET", `/v2${this.path}`, options)).resultCount;
  }

  async create(body: Input, { idempotencyKey, linkTo }: CreateOptions = {}): Promise<T> {
    return entityOf(await this.api.data("POST", `/v2${this.path}`, { body, query: { linkTo }, idempotencyKey }));
  }

  /** One item by its id, or one indicator by its value. */
  item(key: string | number): ItemHandle<T, Input> {
    return new ItemHandle(this.api, this.path + path`/${key}`);
  }
}
