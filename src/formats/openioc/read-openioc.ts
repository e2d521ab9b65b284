// OpenIOC 1.0 and 1.1. Each definition becomes a Report that its indicators link to.
import { ancestor, isXml, splitXml, type XmlNode } from "../../io/xml-stream.ts";
import { DetailReader, type Details } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { asNarrowed, recordsOf } from "../reading/typed/conditions.ts";
import { contextOf } from "../reading/typed/context.ts";
import { markingIn } from "../reading/typed/markings.ts";
import { timeOf } from "../reading/typed/versions.ts";
import { conditionOf, isAnd, isNegated, readItems } from "./items.ts";

const isDefinition = ({ name }: XmlNode) => /^(ioc|OpenIOC)$/i.test(name);
const METADATA = new Set(["short_description", "description", "keywords", "authored_date", "link"]);
const isUnit = (node: XmlNode) =>
  METADATA.has(node.name) || node.name === "IndicatorItem" || (node.name === "Indicator" && isAnd(node));

/** One definition. Its metadata comes before its conditions. */
class Definition {
  #name = "";
  readonly #about: DetailReader;
  #shared?: Details;

  constructor(
    private readonly found: Findings,
    readonly node?: XmlNode,
  ) {
    this.#about = new DetailReader(found, { lastSeen: timeOf(node?.attributes.get("last-modified")) });
  }

  addMetadata({ name, text, attributes }: XmlNode): void {
    const [about, relation] = [this.#about, attributes.get("rel")?.toLowerCase() ?? ""];
    about.set("labels", markingIn(text)?.name ?? (relation === "tlp" ? text : undefined));
    if (name === "short_description") this.#name = text.trim();
    if (name === "description") about.set("description", text);
    if (name === "authored_date") about.details.firstSeen = timeOf(text);
    if (/^(family|threatgroup|category)$/.test(relation)) about.set("tags", text);
  }

  addCondition(node: XmlNode): void {
    const { found } = this;
    this.#shared ??= this.#addReport(node.line);
    for (const { tests, isNarrowed } of recordsOf(conditionOf(node, ancestor(node, isNegated) !== undefined))) {
      const { values, facts } = readItems(found, tests);
      if (values.length === 0) continue;
      const comments = tests.map(({ comment }) => comment).filter(Boolean);
      const { details } = new DetailReader(found, { ...this.#shared, attributes: contextOf(found, facts) })
        .set("description", comments[0])
        .set("labels", markingIn(comments.join("\n"))?.name);
      const line = tests[0]?.line ?? node.line;
      found.add(line, values, isNarrowed ? asNarrowed(found, details, values[0]?.value.summary) : details);
    }
  }

  /** Gives what the definition's indicators take from it. */
  #addReport(line: number): Details {
    const [name, { details }] = [this.#name, this.#about];
    const id = `openioc:${this.node?.attributes.get("id") ?? name}`;
    const links = name ? [this.found.addGroup(line, { type: "Report", id, name, ...details })] : undefined;
    // Its values were seen when it was written, whenever it was last saved.
    const seen = details.firstSeen ?? details.lastSeen;
    return { tags: details.tags, labels: details.labels, links, firstSeen: seen, lastSeen: seen };
  }
}

export const openIoc: ImportFormat = {
  name: "openioc",
  matches: (file) =>
    isXml(file) && /<(\w+:)?(ioc|OpenIOC)[\s>]/.test(file.head) && !/<(\w+:)?STIX_Package\b/.test(file.head),
  read(file, found) {
    let current: Definition | undefined;
    return stepThrough(splitXml(file.text(), isUnit), (node) => {
      const definition = ancestor(node, isDefinition);
      if (!current || current.node !== definition) current = new Definition(found, definition);
      if (METADATA.has(node.name)) current.addMetadata(node);
      else current.addCondition(node);
    });
  },
};
