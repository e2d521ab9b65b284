import { expect, test } from "vitest";
import { asXmlIfPreferred } from "../../../src/api/threatconnect/xml-answers.ts";
import { Answer } from "../../../src/core/routes/index.ts";
import { Owner } from "../../../src/features/accounts/schema.ts";

const answer = new Answer(200, { status: "Success", data: { owner: { id: 1 } } });

test.each([
  [undefined, false],
  ["*/*", false],
  ["text/html", false],
  ["application/xml", true],
  ["Application/XML; charset=UTF-8", true],
  ["application/xml, */*", true],
  ["application/xml, application/json", true],
  ["application/json, application/xml", false],
  ["application/json;charset=utf-8, application/xml;q=0.5", false],
  ["application/json;q=0, */*", true],
  ["application/xml;q=0", false],
])("Accept: %s gets XML: %s", (accept, isXml) => {
  const { headers } = asXmlIfPreferred({ method: "GET", returns: Owner }, answer, { headers: { accept } });
  expect(headers).toEqual({ vary: "accept", ...(isXml && { "content-type": "application/xml" }) });
});
