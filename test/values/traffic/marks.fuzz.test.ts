import fc from "fast-check";
import { expect, test } from "vitest";
import { areMarks, MarkedLog } from "../../../src/values/traffic/marks.ts";
import { check, TIMEOUT } from "../../support/fuzz.ts";
import { range } from "../../support/helpers.ts";

const linesOf = (count, word = "line") => range(count).map((at) => `${word} ${at} ${"x".repeat((at * 7) % 23)}\n`);

/** Keeps the marks, and the text that was counted with them. */
class Receiver {
  marks = new Map();
  counted = "";

  /** It uploads after every `blocksInUpload` blocks, and crashes in place of the upload with that number. */
  async send(text, { linesInBlock = 7, blocksInUpload = 3, crashAt = -1 } = {}) {
    const [log, lines] = [
      new MarkedLog(async (head) => this.marks.get(head) ?? []),
      text.match(/[^\n]*\n|[^\n]+/g) ?? [],
    ];
    async function* blocks() {
      for (let offset = 0; lines.length > 0; ) {
        const bytes = Buffer.from(lines.splice(0, linesInBlock).join(""));
        yield { bytes, offset };
        offset += bytes.length;
        // The reader overwrites each block with the next.
        bytes.fill(0);
      }
    }
    let [pending, seen, uploads] = ["", 0, 0];
    const upload = () => {
      if (uploads++ === crashAt) return false;
      const part = log.takeMarks();
      if (part) {
        const known = this.marks.get(part.head) ?? [];
        expect([areMarks(part.marks), part.part]).toEqual([true, known.length]);
        this.marks.set(part.head, [...known, part.marks]);
      }
      [this.counted, pending] = [this.counted + pending, ""];
      return true;
    };
    for await (const { bytes, offset, from } of log.compare(blocks())) {
      pending += bytes.subarray(Math.max(0, from - offset)).toString();
      if (++seen % blocksInUpload === 0 && !upload()) return;
    }
    upload();
  }
}

const manner = fc.record({
  linesInBlock: fc.integer({ min: 1, max: 60 }),
  blocksInUpload: fc.integer({ min: 1, max: 9 }),
  crashAt: fc.integer({ min: -6, max: 5 }),
});

test("a log that is sent as it grows, in older copies and with crashes, counts each byte once", TIMEOUT, () => {
  const lines = ["#fields\tts\n", ...linesOf(300)];
  const whole = lines.join("");
  return check(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(lines.length), manner), { maxLength: 8 }), async (sendings) => {
      const receiver = new Receiver();
      // A log of nothing but comments gives no contact, and so is never uploaded.
      for (const [count, how] of sendings) await receiver.send(lines.slice(0, Math.max(2, count)).join(""), how);
      await receiver.send(whole);
      expect(receiver.counted).toBe(whole);
    }),
    150,
  );
});

test("a log that grows from the middle of a line goes on from there", TIMEOUT, () => {
  const whole = linesOf(120).join("");
  return check(
    fc.asyncProperty(fc.array(fc.integer({ min: 20, max: whole.length }), { maxLength: 8 }), async (lengths) => {
      const receiver = new Receiver();
      for (const length of [...lengths.sort((one, other) => one - other), whole.length])
        await receiver.send(whole.slice(0, length));
      expect(receiver.counted).toBe(whole);
    }),
    100,
  );
});

test("logs that start alike lose none of their own lines, and are each known again", async () => {
  const shared = ["#separator\n", "time,client,host\n", ...linesOf(3)].join("");
  const [one, other, short] = [linesOf(90, "one"), linesOf(50, "other"), ["a third log\n"]].map((lines) =>
    lines.join(""),
  );
  const receiver = new Receiver();
  for (const rest of [one, other, short, other, one, short]) await receiver.send(shared + rest);
  expect(receiver.counted).toBe(shared + one + other + short);
});
