// Some answers can also be had as XML, which is made from their JSON.

import type { FastifyRequest } from "fastify";
import Negotiator from "negotiator";
import { Answer, type Route } from "../../core/routes/index.ts";
import { element, leaf, type XmlContent, xmlDocument, xmlName } from "../../io/xml.ts";

const XML = "application/xml";
const WITH_XML = new Set(["BulkStatus", "Indicator", "IndicatorType", "Owner"]);

/** The name of the route's entity, if the route can answer in XML. */
export const xmlEntityOf = ({ method, returns }: Route) =>
  method === "GET" && "name" in returns && WITH_XML.has(returns.name) ? returns.name : undefined;

/** With the charset, which a client may name in its Accept header or leave out. JSON wins a tie. */
const OFFERED = ["application/json", XML].map((type) => `${type};charset=utf-8`);

const prefersXml = ({ headers }: FastifyRequest) =>
  headers.accept && new Negotiator({ headers }).mediaType(OFFERED)?.startsWith(XML);

export const wantsXml = (route: Route, request: FastifyRequest) => xmlEntityOf(route) && prefersXml(request);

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

function rootOf(entity: string, isList: boolean, { status, data }: { status: string; data: { bulkStatus?: object } }) {
  if (data.bulkStatus) return element("BulkStatus", {}, members(data.bulkStatus));

  const noun = entity.replace(/^./, (c) => c.toLowerCase());
  const type = {
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:type": `${noun}${isList ? "List" : ""}ResponseData`,
  };
  const content = [leaf("Status", status), element("Data", type, members(data))];
  return element(`${noun}${isList ? "s" : ""}Response`, {}, content);
}

export function asXmlIfPreferred(route: Route, answer: Answer<object>, request: FastifyRequest): Answer<object> {
  const entity = xmlEntityOf(route);
  if (!entity) return answer;
  const headers = { ...answer.headers, vary: "accept" };
  if (!prefersXml(request)) return new Answer(answer.status, answer.body, headers);
  const document = xmlDocument(rootOf(entity, route.returns.kind === "list", Object(answer.body)));
  return new Answer(answer.status, Buffer.from(document), { ...headers, "content-type": XML });
}
