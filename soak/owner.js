import { Client } from "../dist/client/index.js";
import { Model } from "./model.js";
import { NO_ANSWER } from "./nodes.js";

/** An organization, with its model and the requests of its administrator. */
export class Owner {
  model = new Model();
  /** By the administrator's client of a running node. */
  #clients = new WeakMap();

  constructor(name, nodes, tally) {
    Object.assign(this, { name, nodes, tally });
  }

  async setUp() {
    const post = (path, body) => this.nodes.insist((admin) => admin.data("POST", path, { body }));
    await post("/v2/admin/owners", { name: this.name });
    const addUser = async (kind, role) =>
      (await post("/v2/admin/users", { userName: `${this.name}-${kind}`, organization: this.name, role, kind })).user;
    [this.user, this.taxiiUser] = [await addUser("api", "admin"), await addUser("taxii", "reader")];
    this.list = await this.insist((client) => client.blockLists.add({ name: "hosts", types: ["Host"] }));
    await this.call("POST", "/v2/groups/incidents", { body: { name: "Barrier", eventDate: "2020-01-01T00:00:00Z" } });
    [this.barrier] = await this.all("/v2/groups/incidents");
  }

  #asUser(request) {
    return (admin, node) => {
      const { accessId, secretKey } = this.user;
      if (!this.#clients.has(admin))
        this.#clients.set(admin, new Client({ ...admin.credentials, accessId, secretKey, owner: this.name }));
      return request(this.#clients.get(admin), node);
    };
  }

  insist = (request) => this.nodes.insist(this.#asUser(request));
  call = (method, path, options) => this.insist((client) => client.data(method, path, options));
  all = (path, query) => this.insist((client) => client.all(path, query));

  /**
   * Sends a write once. After NO_ANSWER, it has either committed or never will: PostgreSQL may still be committing for
   * a dead node, but another write in the owner has waited for that one's lock.
   */
  async write(method, path, options) {
    const answer = await this.nodes.tryOnce(this.#asUser((client) => client.data(method, path, options)));
    if (answer !== NO_ANSWER) return answer;
    this.tally("writes with no answer");
    await this.call("PUT", `/v2/groups/incidents/${this.barrier.id}`, { body: { name: `Barrier ${Date.now()}` } });
    return NO_ANSWER;
  }

  /** Reads a job until it has ended, and counts it if a kill came meanwhile. */
  async waitFor(kind, path, key) {
    const killsBefore = this.tally("kills", 0);
    for (;;) {
      const job = (await this.call("GET", path))[key];
      if (!/^(queued|running|undoing)$/i.test(job.status)) {
        this.tally(kind);
        if (this.tally("kills", 0) > killsBefore) this.tally(`${kind} awaited across a kill`);
        return job;
      }
      await this.nodes.rest(250);
    }
  }
}
