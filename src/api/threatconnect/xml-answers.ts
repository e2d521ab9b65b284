// The XML forms of the answers that have one. They are made from the JSON.

import { Answer, type Route } from "../../core/routes/index.ts";
import { element, leaf, type XmlContent, xmlDocument, xmlName } from "../../io/xml.ts";

const XML = "application/xml";
const ENVELOPED = /^(IndicatorType|Owner|Indicator)(\[\])?$/;

export const hasXmlForm = ({ method, returns = "" }: Route) =>
  method === "GET" && (returns === "BulkStatus" || ENVELOPED.test(returns));

/** How much an Accept header wants a type: its quality, then how exactly and how early it is named. */
function rank(accept: string, mediaType: string): number[] {
  const ranges = accept.split(",").map((range) => range.split(";").map((part) => part.trim().toLowerCase()));
  for (const [vagueness, name] of [mediaType, "application/*", "*/*"].entries()) {
    const index = ranges.findIndex(([type]) => type === name);
    const quality = ranges[index]?.find((part) => part.startsWith("q="))?.slice(2) ?? 1;
    if (index >= 0 && Number(quality) > 0) return [Number(quality), -vagueness, -index];
    if (index >= 0) break;
  }
  return [0, 0, 0];
}

function prefersXml(accept = ""): boolean {
  if (!accept) return false;
  const [xml, json] = [rank(accept, XML), rank(accept, "application/json")];
  return (xml.map((score, index) => score - (json[index] ?? 0)).find(Boolean) ?? 0) > 0;
}

const KEEPS_ITS_CASE = /^(casePreference$|value\d)/;
const elementName = (key: string) =>
  xmlName(KEEPS_ITS_CASE.test(key) ? key : key.replace(/^./, (c) => c.toUpperCase()));

/** An element for each member. A list repeats its element. */
function members(object: object): XmlContent {
  return Object.entries(object).map(([key, value]) =>
    [value]
      .flat()
      .map((one) =>
        one instanceof Object ? element(elementName(key), {}, members(one)) : leaf(elementName(key), one),
      ),
  );
}

function rootOf(returns: string, { status, data }: { status: string; data: { bulkStatus?: object } }) {
  if (data.bulkStatus) return element("BulkStatus", {}, members(data.bulkStatus));
  const isList = returns.endsWith("[]");
  const noun = returns.replace("[]", "").replace(/^./, (c) => c.toLowerCase());
  const type = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:type": `${noun}${isList ? "List" : ""}ResponseData`,
  };
  const content = [leaf("Status", status), element("Data", type, members(data))];
  return element(`${noun}${isList ? "s" : ""}Response`, {}, content);
}

/** The answer in the form that the client prefers, where there is a choice. */
export function inPreferredForm(route: Route, answer: Answer, accept: string | undefined): Answer {
  if (!hasXmlForm(route)) return answer;
  const headers = { ...answer.headers, vary: "accept" };
  if (!prefersXml(accept)) return new Answer(answer.status, answer.body, headers);
  const document = xmlDocument(rootOf(route.returns ?? "", Object(answer.body)));
  return new Answer(answer.status, Buffer.from(document), { ...headers, "content-type": XML });
}
