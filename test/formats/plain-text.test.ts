// What holds for lists, tables and prose alike: the choice between them, hashes, context, dates and markings.
import { describe, expect, test } from "vitest";
import { contextOf, lines, MD5, OTHER_MD5, read, SHA1, SHA256 } from "../support/read.ts";

const blockedIn = async (content) =>
  (await read(content)).entries
    .filter(({ draft }) => (draft.verdict ?? "malicious") === "malicious")
    .map(({ draft }) => draft.value.summary);

describe("the reading that accounts for the most is chosen", () => {
  test.for([
    [
      "prose",
      "The crew used three names, a[.]example, b[.]example, and c[.]example, all on 192.0.2[.]6. See https://vendor.example/post/ for details.",
      "a.example b.example c.example 192.0.2.6",
    ],
    [
      "prose",
      lines("We saw these: a.example, b.example, and c.example.", "They are on 192.0.2.1, 192.0.2.2, and 192.0.2.3."),
      "a.example b.example c.example 192.0.2.1 192.0.2.2 192.0.2.3",
    ],
    ["prose", "Servers seen: a[.]example, b[.]example, c[.]example", "a.example b.example c.example"],
    [
      "prose",
      lines(
        "# Lantern",
        "Our analysis of the loader is at <https://vendor.example/a>",
        "## Hosts",
        ...Array(40).fill("a.example"),
      ),
      Array(40).fill("a.example").join(" "),
    ],
    [
      "csv",
      lines("192.0.2.1,A scanner that is very busy", "192.0.2.2,Another scanner of the same kind"),
      "192.0.2.1 192.0.2.2",
    ],
    [
      "prose",
      lines("* **MD5 (installers)**", "  ```text", `  ${MD5}`, "  ```", "* **MD5 (scripts)**", OTHER_MD5),
      `${MD5} ${OTHER_MD5}`,
    ],
    ["prose", lines("= Lantern", "== Samples", "=== Trojan.Loader.1", "----", `${SHA1}: a.dll`, "----"), SHA1],
    ["list", lines("192.0.2.9:8080/2", "192.0.2.64/26"), "http://192.0.2.9:8080/2 192.0.2.64/26"],
    ["list", lines("||a.example^", "||b.example^"), "a.example b.example"],
    ["list", lines("Lantern", "https://vendor.example/lantern/", MD5, SHA1, SHA256), `${MD5} ${SHA1} ${SHA256}`],
  ])("%s (%#)", async ([format, content, expected]) => {
    expect([(await read(content)).format, (await blockedIn(content)).join(" ")]).toEqual([format, expected]);
  });

  test.for([
    ["list", lines("192.0.2.1", "192.0.2.300", "192.0.2.301", "192.0.2.302")],
    ["csv", lines("ip,note", "192.0.2.1,a", "x-1,b", "x-2,c", "x-3,d")],
  ])("a %s that is mostly rejected is refused, unless its format is named", async ([format, content]) => {
    await expect(read(content)).rejects.toThrow(/Most of the file was rejected.*3 lines, against 1.*`format`/);
    expect((await read(content, { format })).values).toEqual(["Address 192.0.2.1"]);
  });
});

describe("a table's columns", () => {
  test.for([
    [
      "holders of AS numbers",
      lines("ASN,Entity", '64510,"ONE SA, FR"', "64511,hoster.example", "64512,Three Ltd"),
      "ASN64510 ASN64511 ASN64512",
    ],
    [
      "the domains of those holders",
      lines("asn,domain", "64510,one.example", "64511,two.example"),
      "ASN64510 ASN64511",
    ],
    [
      "the sites that are imitated",
      lines("Lookalike,Legitimate domain", "bamk.example,bank.example", "sh0p.example,shop.example"),
      "bamk.example sh0p.example",
    ],
    [
      "types that differ from the shape",
      lines(
        "indicator,type",
        "setup.com,filename",
        `${SHA1},git-commit-id`,
        `${MD5},cookie`,
        "crew.example,threat-actor",
        `${SHA256},domain`,
        "a.zip,domain",
      ),
      "a.zip",
    ],
    ["an attachment's name", lines("Indicator,Context", "a.example,Server", "form.zip,Mail attachment"), "a.example"],
    [
      "names of signatures",
      lines("a.example", "b.example", "Win.Trojan.Agent-1234-0", "main.c"),
      "a.example b.example",
    ],
  ])("%s are not accused", async ([, content, expected]) =>
    expect((await blockedIn(content)).join(" ")).toBe(expected),
  );

  test.for([
    ["verdict", ["Malicious.", "clean", "suspicious", ""], ["malicious", "benign", "context", undefined]],
    ["to_ids", ["1", "False", "0", ""], ["malicious", "context", "context", undefined]],
    ["status", ["online", "whitelisted", "offline", ""], [undefined, "benign", undefined, undefined]],
    [
      "description",
      ["Legitimate signed tool", "clean.bat dropper", "Legitimate site, compromised", ""],
      ["context", undefined, undefined, undefined],
    ],
  ])("%s gives the verdict", async ([name, cells, verdicts]) => {
    const { entries } = await read(lines(`ip;${name}`, ...cells.map((cell, index) => `192.0.2.${index};${cell}`)));
    expect(entries.map(({ draft }) => draft.verdict)).toEqual(verdicts);
  });

  test("a row of totals is not rejected", async () => {
    expect((await read(lines("ip,hits", "192.0.2.1,4", "Total,4"))).rejected).toEqual([]);
  });
});

describe("a hash", () => {
  test.for([
    lines("# JA3 fingerprints", MD5),
    lines("# SSL certificate fingerprints", `2026-01-02 10:00:00,${SHA1},Lantern C&C`),
    lines("a.example", "", "Certificates:", SHA1),
    lines(`${MD5} # JA3`),
    lines("type,value,note", `sha1,${SHA1},Certificate thumbprint of the installer's signer`),
    lines(`ExitNode ${SHA1}`, "ExitAddress 192.0.2.1 2026-01-02 10:00:00"),
    lines(SHA256, "First seen: 2026-01-02; Description: TLS fingerprint", "a[.]example", "Description: C2"),
    `It was fixed in commit ${SHA1}.`,
    `The server's certificate has the SHA-1 hash ${SHA1}, and the JA3 hashes are ${MD5} and ${OTHER_MD5}.`,
    `It sends Cookie: sid=${MD5} to a[.]example.`,
  ])("is not a File where the text says what else it is (%#)", async (content) => {
    const { values, notes } = await read(content);
    expect(values.filter((value) => value.startsWith("File"))).toEqual([]);
    expect(notes).toContain("not the hash of a file");
  });

  test("is refused with the names of the columns, where a table has only fingerprints", async () => {
    const table = lines("# Listed at,Certificate SHA1,Reason", `2026-01-02 10:00:00,${SHA1},Lantern C&C`);
    await expect(read(table)).rejects.toThrow(/No column.*Certificate SHA1/);
  });

  test.for([
    "Signed with a stolen certificate",
    "Fake wallet",
    "SOCKS relay",
    "Keylogger (X-Key)",
    "Extracts cookies from browsers",
  ])("described as %j is a File", async (remark) =>
    expect(await blockedIn(lines("sha1,description", `${SHA1},${remark}`))).toEqual([SHA1]),
  );
});

describe("context is kept", () => {
  test("ports, and columns with an unknown name or none", async () => {
    const named = await read(lines("id,dst_ip,dst_port,Sector", "7,192.0.2.1,4443,Energy,more"));
    expect(contextOf(named.of("192.0.2.1"))).toEqual(["dst_port: 4443", "Sector: Energy", "Column 5: more"]);
    expect(named.notes).toMatch(/row numbers and ids. id/);
    expect(contextOf((await read("a.example:8443\n")).of("a.example"))).toEqual(["Port: 8443"]);

    const row = (address, family) => `${address},Used by ${family},14.03.2026 12:00,https://feed.example/${family}`;
    const unnamed = (await read(lines(row("192.0.2.1", "moth"), row("192.0.2.2", "heron")))).of("192.0.2.1");
    expect(unnamed).toMatchObject({ description: "Used by moth", lastSeen: Date.UTC(2026, 2, 14, 12) });
    expect(contextOf(unnamed)).toEqual(["Column 4: https://feed.example/moth"]);
  });

  test("the heading above a run of hashes, and the remark after a value", async () => {
    const { of } = await read(
      lines("# Moth loader", MD5, "", "Second stage", "SHA-1:", SHA1, "", "192.0.2.1 # scanner"),
    );
    expect([MD5, SHA1, "192.0.2.1"].map((value) => of(value).description)).toEqual([
      "Moth loader",
      "Second stage",
      "scanner",
    ]);
  });

  test("the sentence of a value, even where it is wrapped, with the value's own line", async () => {
    const { entries, of } = await read(
      lines(
        "## Delivery",
        "It began in March. The loader, which is rather small, then connects to",
        "a[.]example over port 443. Nothing else happens.",
      ),
    );
    expect(of("a.example").description).toBe(
      "The loader, which is rather small, then connects to a[.]example over port 443.",
    );
    expect([entries[0].line, contextOf(of("a.example"))]).toEqual([3, ["Heading: Delivery"]]);
  });

  test.for([
    [`SHA256: ${SHA256}`, "Name: a.exe", `SHA1: ${SHA1}`, "Name: b.exe"],
    ["Name: a.exe", `SHA256: ${SHA256}`, "Name: b.exe", `SHA1: ${SHA1}`],
  ])("labelled lines go to their own file (%#)", async (content) => {
    const { of } = await read(lines(...content));
    expect([contextOf(of(SHA256)), contextOf(of(SHA1))]).toEqual([["Name: a.exe"], ["Name: b.exe"]]);
  });

  test("the other cells of a Markdown row", async () => {
    const { of } = await read(lines("| Domain | Role |", "|---|---|", "| a[.]example | Staging |"));
    expect(contextOf(of("a.example"))).toEqual(["Role: Staging"]);
  });
});

describe("prose", () => {
  test.for([
    [
      lines(
        "It called a[.]example[2] and b[.]example—both new. It asks the public resolver 192.0.2.53.",
        "",
        "References",
        "hxxps://sandbox[.]example/1",
      ),
      "a.example b.example",
    ],
    [
      "The mail passed the relay at [192.0.2.8] and then another one (198.51.100.8), as its headers show.",
      "192.0.2.8 198.51.100.8",
    ],
    [
      "The loader calls a[.]example, which resolves to 192.0.2.1. Our own test machine had been 192.0.2.2.",
      "a.example 192.0.2.1",
    ],
    ["The page at bamk[.]example mimics the legitimate site bank[.]example to fool users.", "bamk.example"],
    [
      lines(
        "The loader calls a[.]example for orders.",
        "## Domains",
        "b.example",
        "shop.pl",
        "## Legitimate domains",
        "c[.]example",
      ),
      "a.example b.example shop.pl",
    ],
    [
      lines(
        "The full report is available at https://vendor.example/a",
        "It was fetched from http://bad.example/b",
        "Sample: https://www.virustotal.com/gui/file/1",
      ),
      "http://bad.example/b",
    ],
  ])("accuses only what the text does (%#)", async ([content, expected]) =>
    expect((await blockedIn(content)).join(" ")).toBe(expected),
  );
});

test("a list that calls itself an allow list blocks nothing", async () => {
  expect((await read(lines("# Title: Shopping allowlist", "shop.example"))).of("shop.example").verdict).toBe("context");
});

test.for([
  lines("! Last modified: 14 Mar 2026 15:00 UTC", "! Expires: 4 days", "||a.example^"),
  lines("# Last updated: 2026-03-14 15:00:00 (UTC)    #", "0.0.0.0 a.example"),
  lines("# This File Date  : Sat Mar 14 15:00:00 UTC 2026", "a.example"),
  lines("# Generated on 2026-03-14T15:00:00Z", "domain,first_seen", "a.example,2025-01-01"),
  lines("# Updated: 2026-06-01", "domain,last_seen", "a.example,2026-03-14 15:00"),
  lines("domain,date", "a.example,2026-03-14 15:00"),
  lines("Published: March 14, 2026 15:00", "", "The loader calls a[.]example for orders."),
  JSON.stringify({ domains: ["a.example"], generated_at: "2026-03-14T15:00:00Z" }),
])("the date of a value, or else of its file, is when it was last seen (%#)", async (content) => {
  expect((await read(content)).of("a.example").lastSeen).toBe(Date.UTC(2026, 2, 14, 15));
});

test.for([
  [lines("# TLP:PURPLE", "a.example"), "TLP:RED"],
  [lines("# TLP:GREEN", "# Part two is TLP - AMBER", "a.example"), "TLP:AMBER"],
  [lines("a.example", ...Array(3000).fill("b.example"), "# TLP:RED"), "TLP:RED"],
  [lines("b.example", "# From a partner, TLP:RED", "a.example"), "TLP:RED"],
  [lines("# TLP:AMBER", "domain,tlp", "a.example,green"), "TLP:AMBER"],
  [lines("The loader calls a[.]example.", ...Array(40).fill(""), "This report is marked TLP:AMBER."), "TLP:AMBER"],
  [lines("b.example", "a.example # TLP:AMBER"), "TLP:AMBER"],
  [lines("domain,tags", "a.example,tlp:internal"), "TLP:RED"],
  [lines("a.example,TLP:AMBER", "b.example,TLP:GREEN"), "TLP:AMBER"],
  [lines("The loader calls a[.]example for orders.", ...Array(40).fill(""), "TLP: SECRET"), "TLP:RED"],
  [lines("# About TLP: https://first.example/", "a.example"), undefined],
])("the strictest marking counts, and one that cannot be read is the strictest (%#)", async ([content, label]) => {
  expect((await read(content)).of("a.example").labels?.[0].name).toBe(label);
});
