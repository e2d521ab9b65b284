import { expect, test } from "vitest";
import { ordinaryWords } from "../../../src/io/dictionary.ts";
import { cvesIn, mentionFinder } from "../../../src/values/words/mentions.ts";

const groups = [
  { type: "Intrusion Set", name: "APT28", aliases: ["Fancy Bear", "Sofacy", "Strontium", "Shared Panda", "奇幻熊"] },
  { type: "Intrusion Set", name: "Paper Heron", aliases: ["Shared Panda", "Mimikatz", "Cuba", "28"] },
  { type: "Tool", name: "Mimikatz" },
  { type: "Tool", name: "Net", aliases: ["net.exe", "cmd"] },
  { type: "Malware", name: "BlackEnergy" },
  { type: "Attack Pattern", name: "Phishing", externalId: "T1566" },
  { type: "Attack Pattern", name: "Spearphishing Link", externalId: "T1566.002" },
  { type: "Attack Pattern", name: "PowerShell", externalId: "T1059.001" },
  { type: "Attack Pattern", name: "Valid Accounts", externalId: "T1078" },
  { type: "Attack Pattern", name: "Valid Accounts", externalId: "T0859" },
].map((group, id) => ({ id, ...group }));
const words = await ordinaryWords();
const find = mentionFinder(groups, (term) => words.has(term));

test.for([
  ["APT 28, apt-28 and Fancy\nBear's tools", ["APT28"]],
  ["SOFACY ran mimikatz.exe", ["APT28", "Mimikatz"]],
  ["APT\u201128 ran Black-\nEnergy", ["APT28", "BlackEnergy"]],
  ["据称奇幻熊组织", ["APT28"]],
  ["Black Energy (T1566.002)", ["BlackEnergy", "Spearphishing Link"]],
  ["T1566.009 and T0859", ["Phishing", "Valid Accounts"]],
  ["APT281 and xSofacy", []],
  ["a fancy bear, black energy and a paper heron", []],
  ["Fancy. Bear in mind Fancy, Bear", []],
  ["Strontium, Cuba, 28, Net, cmd, Phishing and PowerShell", []],
  ["Shared Panda used Valid Accounts", []],
])("%j names %j", ([text, names]) => {
  expect(find(text).map((id) => groups[id].name)).toEqual(names);
});

test("a CVE is found however it is typeset, and once", () => {
  const text = "cve-2024-3400, CVE\u20112024\u20113400, CVE-2021-\n44228, CVE-2024-12, XCVE-2020-0001";
  expect(cvesIn(text)).toEqual(["CVE-2024-3400", "CVE-2021-44228"]);
});
