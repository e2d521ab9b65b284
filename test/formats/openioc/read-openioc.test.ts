import { expect, test } from "vitest";
import { MD5, OTHER_MD5, read, SHA1 } from "../../support/read.ts";

const item = (search, content, condition = 'condition="is"') =>
  `<IndicatorItem ${condition}><Context search="${search}"/><Content>${content}</Content></IndicatorItem>`;
const [and, or] = ["AND", "OR"].map(
  (operator) =>
    (...parts) =>
      `<Indicator operator="${operator}">${parts.join("")}</Indicator>`,
);
const definition = (criteria, metadata = "") =>
  `<ioc id="1"><short_description>Loader</short_description>${metadata}<definition>${criteria}</definition></ioc>`;

const criteria = or(
  item("Network/DNS", "a.example", 'condition="contains"'),
  item("PortItem/remoteIP", "192.0.2.1", 'condition="isnot"'),
  item("PortItem/remoteIP", "192.0.2.2", 'condition="is" negate="true"'),
  item("FileItem/FileName", "a.zip"),
  item("FileItem/Md5sum", OTHER_MD5),
  item("FileItem/PEInfo/Sections/Section/Md5sum", MD5),
  item("Network/URI", "/gate", 'condition="contains"'),
  and(item("FileItem/Md5sum", MD5), item("FileItem/Sha1sum", SHA1), item("FileItem/FileName", "b.exe")),
  and(item("ProcessItem/HandleList/Handle/Type", "Mutant"), item("ProcessItem/HandleList/Handle/Name", "Lock")),
);

test.for([
  definition(criteria),
  `<OpenIOC id="1"><metadata><short_description>Loader</short_description></metadata><criteria>${criteria}</criteria></OpenIOC>`,
])("OpenIOC 1.%#", async (content) => {
  const { malicious, context, groups, rejected, of } = await read(content);
  expect([malicious, context, rejected]).toEqual([["a.example", OTHER_MD5, `${MD5} : ${SHA1}`, "Lock"], [], []]);
  expect(groups).toMatchObject([{ name: "Loader", xid: "openioc:1" }]);
  expect(of(MD5).attributes[0].value).toBe("File name: b.exe");
});

test.for([
  [
    "an address and its port",
    and(item("PortItem/remoteIP", "192.0.2.1"), item("PortItem/remotePort", "443")),
    ["192.0.2.1"],
    [],
  ],
  [
    "a host that one process contacts",
    and(or(item("Network/DNS", "a.example")), item("ProcessItem/name", "a.exe")),
    [],
    ["a.example"],
  ],
  [
    "a file outside its folder",
    and(item("FileItem/Md5sum", MD5), item("FileItem/FilePath", "system32", 'condition="containsnot"')),
    [],
    [MD5],
  ],
  [
    "a negated branch",
    `<Indicator operator="OR" negate="true">${item("Network/DNS", "a.example")}</Indicator>`,
    [],
    [],
  ],
])("%s", async ([, condition, malicious, context]) =>
  expect(await read(definition(condition))).toMatchObject({ malicious, context }),
);

test("a definition's marking and date reach its values", async () => {
  const metadata = "<description>TLP: Amber. A loader.</description><authored_date>2022-03-01T00:00:00</authored_date>";
  const { of, groups } = await read(definition(item("Network/DNS", "a.example"), metadata));
  const labels = [{ name: "TLP:AMBER" }];
  expect([groups[0], of("a.example")]).toMatchObject([{ labels }, { labels, lastSeen: Date.UTC(2022, 2) }]);
});
