import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { signedIn } from "../support/browser.ts";
import { sharedServer } from "../support/server.ts";

const server = await sharedServer();
const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url));

test("a reader hunts in logs that stay in the browser, and searches for a line of one", async () => {
  const user = await server.org();
  await user.client.intake.import(example("indicators.csv"), { source: "Night shift" });
  const tab = await signedIn(server, user.owner, "reader");
  let sent = "";
  tab.page.on("request", (request) => {
    sent += request.postData() ?? "";
  });
  await tab.open("/hunt");
  await tab.page.locator("input[type=file]").setInputFiles([
    { name: "network.log.gz", mimeType: "application/gzip", buffer: gzipSync(example("network.log")) },
    { name: "core", mimeType: "text/plain", buffer: Buffer.from("\0\0\n") },
  ]);
  await tab.sees("core: It has binary data at byte 0.");
  expect((await tab.rows("Indicators that were hit"))[0]).toBe("203[.]0[.]113[.]7");
  await tab.sees("10.1.2.3, 10.1.4.8");
  await tab.sees("network.log.gz:3");
  expect(sent).toContain("203.0.113.7");
  expect(sent).not.toMatch(/10\.1\.2\.3|news\.example/);
  expect(await tab.seriousFindings()).toEqual([]);

  await tab.visit(`/search?q=${encodeURIComponent("srcip=10.1.2.3 dstip=198.51.100.9 action=accept")}`);
  expect(await tab.panel("Known").innerText()).toContain("198[.]51[.]100[.]0/26");
});
