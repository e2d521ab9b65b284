import { expect, test } from "vitest";
import { lines, MD5, OTHER_MD5, OTHER_SHA1, read, SHA1, SHA256 } from "../../support/read.ts";

test("in a defanged report, a plain host is a reference, and the reader says so", async () => {
  const { format, values, notes, rejected } = await read(
    lines(
      "The loader (run.dll, version 1.2.3.4) calls bad-host[.]com, then hxxps://cdn.bad-host[.]com/a_(1).",
      "It checks www.good-vendor.com first. Write to intel@good-vendor.com.",
      "- 203.0.113[.]7:443 - other [.] example - GET /a.png",
      `- SHA256: ${SHA256.slice(1)}`,
      "- Persistence: HKCU\\Software\\My App\\Run",
    ),
  );
  expect(format).toBe("prose");
  expect(values).toEqual([
    "Host bad-host.com",
    "URL https://cdn.bad-host.com/a_(1)",
    "Address 203.0.113.7",
    "Host other.example",
    "Registry Key HKEY_CURRENT_USER\\Software\\My App\\Run :  : REG_NONE",
  ]);
  expect(notes).toMatch(/not defanged.* www.good-vendor.com intel@good-vendor.com/);
  expect(rejected.map(({ line }) => line)).toEqual([4]);
});

test("in a plain report, references and file names are left out", async () => {
  const { values, notes } = await read(
    lines(
      "We saw bad-host.com (203.0.113.7) serve setup.py and invoice.zip.",
      "See [the post](https://vendor.example/post).",
      "",
      "## References",
      "* https://other-vendor.example/",
      "## Network",
      "* C2: http://bad-host.com/gate",
    ),
  );
  expect(values).toEqual(["Host bad-host.com", "Address 203.0.113.7", "URL http://bad-host.com/gate"]);
  expect(notes).toMatch(/defang it. setup.py invoice.zip/);
});

test("hashes are one file only where the text puts them together", async () => {
  const filesIn = async (...text) => (await read(lines(...text))).values.map((value) => value.slice(5));
  expect(
    await filesIn(`MD5: ${MD5}`, `SHA-1: ${SHA1}`, `MD5: ${OTHER_MD5}`, `SHA-1: ${OTHER_SHA1}`, `Imphash: ${MD5}`),
  ).toEqual([`${MD5} : ${SHA1}`, `${OTHER_MD5} : ${OTHER_SHA1}`]);
  expect(await filesIn(`MD5 ${MD5}`, `MD5 ${OTHER_MD5}`, `SHA1 ${SHA1}`, `SHA1 ${OTHER_SHA1}`)).toEqual([
    MD5,
    OTHER_MD5,
    SHA1,
    OTHER_SHA1,
  ]);
  expect(await filesIn(`The dropper ${MD5} then loads ${SHA256}.`)).toEqual([MD5, SHA256]);
});

test("a Markdown table gives its details, and its file names are not hosts", async () => {
  const { values, of } = await read(
    lines(
      "# Campaign",
      "| SHA-1 | MD5 | File name | Description |",
      "|---|---|---|---|",
      `| \`${SHA1}\` | ${MD5} | my-site.com | The dropper |`,
      "",
      "| Type | Indicator |",
      "|:--|:--|",
      "| Domain | bad-host\\[.\\]com |",
      "| Mutex | Lock one |",
    ),
  );
  expect(values).toEqual([`File ${MD5} : ${SHA1}`, "Host bad-host.com", "Mutex Lock one"]);
  expect(of(SHA1).description).toBe("The dropper");
});

test("of a web page, only the visible hashes and defanged values count", async () => {
  const page = `<!DOCTYPE html><html><script>a = "x[.]example" < 1</script><a href="https://cdn.example/${MD5}">good.example</a>
    <td>bad-host&#91;.&#93;com</td><td><b>${SHA256}</b></td><!-- y[.]example --></html>`;
  expect(await read(page)).toMatchObject({ format: "html", values: ["Host bad-host.com", `File ${SHA256}`] });
});

test("a note with no defanging does not accuse its author's site or a test of connectivity", async () => {
  const { malicious } = await read(
    "The actor fetched http://bad.example/a.exe at night. The malware checks connectivity with www.example.com first. " +
      "Our portal is at https://portal.example.org/login for tickets.\n",
  );
  expect(malicious).toEqual(["http://bad.example/a.exe"]);
});

test("a README's own links, commands and table of publications are not indicators", async () => {
  const { malicious } = await read(
    lines(
      "# Tools of the research team",
      "",
      "The details of this activity are described at https://news.vendor.example/show?i=1 in [English](#en).",
      "",
      "    git clone https://code.vendor.example/tools.git",
      "",
      "The loader fetched its payload from http://bad.example/a.exe at night.",
      "",
      "| Title | Paper URL | Data file |",
      "|---|---|---|",
      "| Lures | https://blog.vendor.example/lures | https://code.vendor.example/lures.csv |",
      "",
      "## Copyright",
      "https://www.vendor.example",
    ),
  );
  expect(malicious).toEqual(["http://bad.example/a.exe"]);
});

test("AsciiDoc gives a hash that is the text of a link, or that ends a row of several lines", async () => {
  const { values } = await read(
    lines(
      "== Samples",
      `* https://www.virustotal.com/#/file/1/details[${MD5}]`,
      "",
      "|===",
      "| Detection name | Path | SHA-1",
      "| Updater | /system/app/Updater.apk",
      "",
      `package name: com.example.updater | ${SHA1}`,
      "|===",
    ),
  );
  expect(values).toEqual([`File ${MD5}`, `File ${SHA1}`]);
});
