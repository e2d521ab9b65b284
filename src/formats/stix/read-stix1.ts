// STIX 1 packages, alone or inside a TAXII answer. Markings and indicators may stand after the values that
// they are about, so the file is read twice.
import { isXml, splitXml, type XmlNode } from "../../io/xml-stream.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { Packages } from "./stix1-packages.ts";

const UNITS = new Set(["Indicator", "Observable", "STIX_Header", "Marking_Structure"]);
/** They give no item, but the indicators and observables inside them are read. */
const OTHER_CONSTRUCTS = /^(TTP|Incident|Campaign|Threat_Actor|Exploit_Target|Course_Of_Action|Report)$/;
const MISP_TITLE = /Title>[^<]{0,500}(\(MISP (Event|Attribute|Object)|Export from [^<]{0,200}MISP)/;

const isConstructTitle = ({ name, parent }: XmlNode) => name === "Title" && OTHER_CONSTRUCTS.test(parent?.name ?? "");
const unitsOf = (file: ImportFile) => splitXml(file.text(), (node) => UNITS.has(node.name) || isConstructTitle(node));

export const stix1: ImportFormat = {
  name: "stix1",
  matches: (file) =>
    isXml(file) && /["']https?:\/\/((stix|cybox|taxii)\.mitre\.org|docs\.oasis-open\.org\/cti\/ns)\//.test(file.head),
  async *read(file, found) {
    const packages = new Packages(found, MISP_TITLE.test(file.head));
    yield* stepThrough(unitsOf(file), (unit) => packages.survey(unit));
    packages.endSurvey();
    yield* stepThrough(unitsOf(file), (unit) => packages.read(unit));
  },
};
