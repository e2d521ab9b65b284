// The lines of a sum, added up for each pair of a value and a client. There may be a million pairs, and as objects they
// would take ten times the memory and most of the sender's time.

/** The cells of a pair's row. `PREVIOUS` is the row of the same value's pair before it, or 0. */
const [VALUE, CLIENT, FIRST, LAST, COUNT, PREVIOUS, WIDTH] = [0, 1, 2, 3, 4, 5, 6];

function hashOf(value: number, client: number): number {
  const hash = Math.imul(value ^ Math.imul(client, 0x9e3779b1), 0x85ebca6b);
  return hash ^ (hash >>> 15);
}

/** Values and clients are numbered from 0 by the caller, and times are seconds. */
export class PairTable {
  size = 0;
  /** The first row is not used, so that 0 can mean no row. */
  #rows = new Uint32Array(512 * WIDTH);
  /** An open hash table of rows. It is never more than half full. */
  #slots = new Uint32Array(1024);
  readonly #lastRows: number[] = [];

  #cell(row: number, column: number): number {
    return this.#rows[row * WIDTH + column] as number;
  }

  #slotOf(value: number, client: number): number {
    const mask = this.#slots.length - 1;
    for (let slot = hashOf(value, client) & mask; ; slot = (slot + 1) & mask) {
      const row = this.#slots[slot] as number;
      if (row === 0 || (this.#cell(row, VALUE) === value && this.#cell(row, CLIENT) === client)) return slot;
    }
  }

  #grow(): void {
    const rows = new Uint32Array(this.#rows.length * 2);
    rows.set(this.#rows);
    [this.#rows, this.#slots] = [rows, new Uint32Array(this.#slots.length * 2)];
    for (let row = 1; row <= this.size; row++) {
      this.#slots[this.#slotOf(this.#cell(row, VALUE), this.#cell(row, CLIENT))] = row;
    }
  }

  /** It says whether the pair is new. */
  add(value: number, client: number, time: number): boolean {
    if ((this.size + 1) * WIDTH >= this.#rows.length) this.#grow();
    const slot = this.#slotOf(value, client);
    const row = this.#slots[slot] || ++this.size;
    const rows = this.#rows;
    const count = this.#cell(row, COUNT);
    rows[row * WIDTH + FIRST] = count === 0 ? time : Math.min(time, this.#cell(row, FIRST));
    rows[row * WIDTH + LAST] = Math.max(time, this.#cell(row, LAST));
    rows[row * WIDTH + COUNT] = count + 1;
    if (count > 0) return false;
    rows[row * WIDTH + VALUE] = value;
    rows[row * WIDTH + CLIENT] = client;
    rows[row * WIDTH + PREVIOUS] = this.#lastRows[value] ?? 0;
    this.#lastRows[value] = row;
    this.#slots[slot] = row;
    return true;
  }

  forEachClient(value: number, visit: (client: number, first: number, last: number, count: number) => void): void {
    for (let row = this.#lastRows[value] ?? 0; row > 0; row = this.#cell(row, PREVIOUS)) {
      visit(this.#cell(row, CLIENT), this.#cell(row, FIRST), this.#cell(row, LAST), this.#cell(row, COUNT));
    }
  }
}
