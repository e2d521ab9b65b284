import { expect, test } from "vitest";
import { readResultId, windowOf, writeResultId } from "../../../src/formats/taxii/poll-result.ts";
import { readMessage, readPollRequest } from "../../../src/formats/taxii/requests.ts";

const NAMESPACE = "http://taxii.mitre.org/messages/taxii_xml_binding-1.1";
const HOUR = 3_600_000_000;
const NOW = Date.UTC(2026, 2, 10) * 1000;

const poll = (children = "") =>
  `<Poll_Request xmlns="${NAMESPACE}" message_id="1" collection_name="Zürich CERT">${children}</Poll_Request>`;
const read = async (body) => readPollRequest(await readMessage(Buffer.from(body), 32));

test.for([
  ["a byte-order mark", `\ufeff${poll()}`],
  ["a line end before the declaration", `\r\n <?xml version="1.0"?>${poll()}`],
  ["UTF-16", Buffer.from(`\ufeff<?xml version="1.0" encoding="utf-16"?>${poll()}`, "utf16le")],
  ["UTF-8 that calls itself UTF-16", `<?xml version="1.0" encoding="utf-16"?>${poll()}`],
  ["Latin-1", Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${poll()}`, "latin1")],
  ["a like-named element of another namespace", poll('<Subscription_ID xmlns="urn:other"/>')],
])("a poll with %s reads like a plain one", async ([, body]) => {
  expect(await read(body)).toEqual({ collection: "Zürich CERT", countOnly: false });
});

test("a timestamp keeps its microseconds and its offset", async () => {
  const begin = "<Exclusive_Begin_Timestamp>\n 2026-03-10T02:00:00.000007+02:00 </Exclusive_Begin_Timestamp>";
  const end = "<Inclusive_End_Timestamp><![CDATA[2026-03-10T01:00:00]]></Inclusive_End_Timestamp>";
  expect(await read(poll(begin + end))).toMatchObject({ begin: NOW + 7, end: NOW + HOUR });
});

test.for([
  ["no body", " \n", "no body"],
  ["JSON", "{}", "not well-formed"],
  ["a cut message", poll().slice(0, -5), "not well-formed"],
  ["a DOCTYPE", `<!DOCTYPE a [<!ENTITY b "c">]>${poll("&b;")}`, "DOCTYPE"],
  ["deep nesting", poll("<a>".repeat(40)), "limit of 32"],
  ["countless elements", poll("<a/>".repeat(20_000)), "limit of 10000"],
  ["the namespace of TAXII 1.0", poll().replace("1.1", "1"), "namespace"],
  ["no message id", poll().replace("message_id", "id"), "message_id"],
  ["no collection", poll().replace("collection_name", "feed_name"), "collection_name"],
  ["the 30th of February", poll("<Inclusive_End_Timestamp>2026-02-30</Inclusive_End_Timestamp>"), "Inclusive_End"],
  ["an unknown response type", poll("<Poll_Parameters><Response_Type>A</Response_Type></Poll_Parameters>"), "FULL"],
])("%s is a bad message that names the cause", async ([, body, cause]) => {
  await expect(read(body)).rejects.toMatchObject({ type: "BAD_MESSAGE", message: expect.stringContaining(cause) });
});

test.for([
  ["neither time", [], [-24, 0]],
  ["only an end", [undefined, -30], [-54, -30]],
  ["only a recent begin", [-2], [-2, 0]],
  ["only an old begin", [-50], [-50, -26]],
  ["exactly 24 hours", [-25, -1], [-25, -1]],
  ["an end in the future", [-1, 1], [-1, 0]],
  ["only an end in the future", [undefined, 100], [-24, 0]],
  ["a begin in the future", [1], [0, 0]],
])("a poll with %s gets its window", ([, asked, expected]) => {
  const [begin, end] = asked.map((hours) => hours && NOW + hours * HOUR);
  const window = windowOf({ begin, end }, NOW);
  expect([window.begin, window.end].map((stamp) => (stamp - NOW) / HOUR)).toEqual(expected);
});

test("a window that is backwards, or a microsecond over 24 hours, is refused", () => {
  expect(() => windowOf({ begin: NOW, end: NOW - 1 }, NOW)).toThrow("later than");
  expect(() => windowOf({ begin: NOW - 24 * HOUR - 1, end: NOW }, NOW)).toThrow("24 hours");
});

test("a result's id gives the result back, to its own key only", () => {
  const partEnds = Array.from({ length: 1000 }, (_, part) => NOW - HOUR + part * 1000 + (part % 7));
  const result = { begin: NOW - 24 * HOUR, end: NOW, count: 1_000_000, level: 2, partEnds };
  const id = writeResultId(result, "key");
  expect(readResultId(id, "key")).toEqual(result);
  expect([readResultId(id, "other"), readResultId(id.slice(0, -3), "key"), readResultId("r1", "key")]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});
